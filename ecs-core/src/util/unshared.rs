//! Lets a `Sync` struct hold a value that is only `Send`, as the unstable `std::sync::Exclusive` does.

use std::sync::{Mutex, PoisonError};

/// A value that can be reached only through `&mut`, so sharing the wrapper shares nothing. The `Mutex` is there to make
/// it `Sync` without `unsafe`, and is never locked.
pub(crate) struct Unshared<T>(Mutex<T>);

impl<T> Unshared<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    #[inline]
    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn into_inner(self) -> T {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
