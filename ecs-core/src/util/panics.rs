//! Finishing a job although user code panics in the middle of it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Holds the first of any number of panics, so that a second one does not abort the process.
#[derive(Default)]
#[must_use = "a caught panic must be resumed"]
pub(crate) struct Panics(Option<Box<dyn Any + Send>>);

impl Panics {
    /// Runs `code`, and gives `None` if it panics.
    #[inline]
    pub(crate) fn catch<R>(&mut self, code: impl FnOnce() -> R) -> Option<R> {
        catch_unwind(AssertUnwindSafe(code)).map_err(|payload| self.keep(payload)).ok()
    }

    /// Runs `code`, then `cleanup` whether or not it panicked, and then lets any panic go on.
    pub(crate) fn finally<C, R>(context: &mut C, code: impl FnOnce(&mut C) -> R, cleanup: impl FnOnce(&mut C)) -> R {
        let outcome = catch_unwind(AssertUnwindSafe(|| code(context)));
        cleanup(context);
        outcome.unwrap_or_else(|payload| resume_unwind(payload))
    }

    #[cfg(feature = "parallel")]
    pub(crate) fn any(&self) -> bool {
        self.0.is_some()
    }

    #[cfg(feature = "parallel")]
    pub(crate) fn absorb(&mut self, later: Self) {
        later.0.into_iter().for_each(|payload| self.keep(payload));
    }

    #[cold]
    fn keep(&mut self, payload: Box<dyn Any + Send>) {
        match self.0 {
            None => self.0 = Some(payload),
            // Its own `Drop` is user code too, and might panic.
            Some(_) => catch_unwind(AssertUnwindSafe(|| drop(payload))).unwrap_or_else(std::mem::forget),
        }
    }

    /// Lets the first panic go on.
    #[inline]
    pub(crate) fn resume(self) {
        if let Some(payload) = self.0 {
            resume_unwind(payload);
        }
    }

    /// [`Self::resume`] for a destructor, where a panic during unwinding would abort.
    pub(crate) fn resume_in_drop(self) {
        if !std::thread::panicking() {
            self.resume();
        }
    }
}
