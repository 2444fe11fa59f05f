//! Finishing a job although user code panics in the middle of it.
//!
//! The library calls user code, such as a `Drop` or an observer, while its own state is half changed. It catches each
//! panic in a [`Panics`], completes the change, and then resumes the first panic. Later ones are discarded.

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

    /// Runs `code`, then `cleanup` whether or not `code` panicked, and then resumes any panic.
    pub(crate) fn finally<C, R>(context: &mut C, code: impl FnOnce(&mut C) -> R, cleanup: impl FnOnce(&mut C)) -> R {
        let outcome = catch_unwind(AssertUnwindSafe(|| code(context)));
        cleanup(context);
        outcome.unwrap_or_else(|payload| resume_unwind(payload))
    }

    /// Whether a panic has been caught.
    #[inline]
    pub(crate) fn any(&self) -> bool {
        self.0.is_some()
    }

    /// Takes over the panic in `later`, unless this holds one already.
    #[cfg(feature = "parallel")]
    pub(crate) fn absorb(&mut self, later: Self) {
        if let Some(payload) = later.0 {
            self.keep(payload);
        }
    }

    #[cold]
    fn keep(&mut self, payload: Box<dyn Any + Send>) {
        match self.0 {
            None => self.0 = Some(payload),
            // A later payload is discarded. Its `Drop` is user code too, and if that panics, the new payload is leaked.
            Some(_) => catch_unwind(AssertUnwindSafe(|| drop(payload))).unwrap_or_else(std::mem::forget),
        }
    }

    /// Resumes the first panic, if there was one.
    #[inline]
    pub(crate) fn resume(self) {
        if let Some(payload) = self.0 {
            resume_unwind(payload);
        }
    }

    /// [`Self::resume`] for a destructor. It discards the panic if the thread is unwinding, where a second would abort.
    pub(crate) fn resume_in_drop(self) {
        if !std::thread::panicking() {
            self.resume();
        }
    }
}
