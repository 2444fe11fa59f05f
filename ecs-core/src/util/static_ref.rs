//! A `&'static T` that statics can hold in a cycle.
//!
//! The compiler follows references when it checks a static, and refuses those that form a cycle. It does not follow a raw
//! pointer. So the checks of order get to see the cycle, and can report it in better words.
#![allow(unsafe_code)]

/// A `&'static T`, kept as a pointer.
pub struct StaticRef<T: 'static>(*const T);

// SAFETY: it stands for a `&'static T`, which is `Send` if `T` is `Sync`.
unsafe impl<T: Sync> Send for StaticRef<T> {}
// SAFETY: it stands for a `&'static T`, which is `Sync` if `T` is.
unsafe impl<T: Sync> Sync for StaticRef<T> {}

impl<T> StaticRef<T> {
    /// Refers to `value`.
    pub const fn new(value: &'static T) -> Self {
        Self(value)
    }

    pub(crate) const fn get(self) -> &'static T {
        // SAFETY: `new` made the pointer from a `&'static T`.
        unsafe { &*self.0 }
    }
}

impl<T> Clone for StaticRef<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for StaticRef<T> {}
