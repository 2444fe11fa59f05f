//! `Has<T>`, which asks whether an entity has a component. It neither narrows the query nor borrows the component.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

/// Query data that tells whether the entity has a `T`, without borrowing it.
///
/// A query gives a `bool` for it. As a system parameter, or a field of a derived struct, it is a
/// value that dereferences to one.
#[doc(alias = "Satisfies")]
pub struct Has<T>(bool, PhantomData<fn(T) -> T>);

impl<T> From<bool> for Has<T> {
    #[inline(always)]
    fn from(has: bool) -> Self {
        Self(has, PhantomData)
    }
}

impl<T> Deref for Has<T> {
    type Target = bool;

    #[inline(always)]
    fn deref(&self) -> &bool {
        &self.0
    }
}

impl<T> Clone for Has<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Has<T> {}

impl<T> fmt::Debug for Has<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
