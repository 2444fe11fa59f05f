//! Derived state that catches up when it is read, although reading takes only `&self`.
#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

#[derive(Default)]
pub(crate) struct CatchUpCell<T> {
    value: UnsafeCell<T>,
    /// The version of its inputs that `value` reflects.
    version: AtomicU64,
    catching_up: Mutex<()>,
}

// SAFETY: `get` writes only under the lock, and only while no reference that it gave out is in use.
unsafe impl<T: Send + Sync> Sync for CatchUpCell<T> {}

impl<T> CatchUpCell<T> {
    /// The value, after `catch_up` if it is behind `version`.
    ///
    /// # Safety
    /// Every caller passes the same `version` for as long as the result is in use.
    #[inline]
    pub(crate) unsafe fn get(&self, version: u64, catch_up: impl FnOnce(&mut T)) -> &T {
        if self.version.load(Ordering::Acquire) != version {
            let _alone = self.catching_up.lock().unwrap_or_else(PoisonError::into_inner);
            if self.version.load(Ordering::Acquire) != version {
                // SAFETY: the version has moved, so no earlier result is in use, and the lock holds
                // back those who want this one.
                catch_up(unsafe { &mut *self.value.get() });
                self.version.store(version, Ordering::Release);
            }
        }
        // SAFETY: nothing writes until the version moves.
        unsafe { self.as_last_read() }
    }

    /// The value as it is, even if it is behind.
    ///
    /// # Safety
    /// No `get` catches up while the result is in use.
    #[inline]
    pub(crate) unsafe fn as_last_read(&self) -> &T {
        // SAFETY: the caller rules out the only writer.
        unsafe { &*self.value.get() }
    }

    #[inline]
    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.value.get_mut()
    }
}
