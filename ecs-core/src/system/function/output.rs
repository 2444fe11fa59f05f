//! What a system produces: commands and failures.
//!
//! A running system writes both to an [`Outbox`] of its own, and not to the world. Outboxes are emptied in the order of
//! the systems, so the result does not depend on which thread ran which.

use std::cell::RefCell;
use std::fmt::Display;

use crate::error::kinds::Error;
use crate::util::sealed::Sealed;
use crate::world::state::CommandQueue;

/// What a system can return: `()`, or `Result<(), E>` for any `E` that implements `Display`.
#[diagnostic::on_unimplemented(
    message = "a system returns `()` or `Result<(), E>` where `E` implements `Display`, not `{Self}`",
    label = "cannot be returned from a system"
)]
pub trait SystemOutput: Sealed {
    #[doc(hidden)]
    const CAN_FAIL: bool = true;

    #[doc(hidden)]
    fn failure(self) -> Option<String>;
}

#[diagnostic::do_not_recommend]
impl SystemOutput for () {
    const CAN_FAIL: bool = false;

    #[inline(always)]
    fn failure(self) -> Option<String> {
        None
    }
}

impl<E> Sealed for Result<(), E> {}

#[diagnostic::do_not_recommend]
impl<E: Display> SystemOutput for Result<(), E> {
    #[inline(always)]
    fn failure(self) -> Option<String> {
        // The alternate form is the one in which error-chaining crates print their causes.
        self.err().map(|error| format!("{error:#}"))
    }
}

/// The commands and failures of one system, or of one piece of its loop, in order.
#[derive(Default)]
pub(crate) struct Outbox {
    pub(crate) queue: RefCell<CommandQueue>,
    pub(crate) failures: Vec<Error>,
}

impl Outbox {
    #[inline]
    pub(super) fn is_empty(&mut self) -> bool {
        self.queue.get_mut().is_empty() && self.failures.is_empty()
    }
}
