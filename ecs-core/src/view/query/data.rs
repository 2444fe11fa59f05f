//! What a query can ask for, and the types that it then gives.
#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::fetch::{Fetch, Peek, Read, ReadOnly, Writes};
use super::write::{Mut, Write, WriteLazily};
use crate::identity::component::{Component, Mutable};
use crate::identity::entity::Entity;

/// What a query fetches: [`Entity`], `&T`, `&mut T`, [`Mut<T>`], an `Option` of data, [`Has<T>`], a tuple of up
/// to 16 of these, or a struct with [`#[derive(QueryData)]`](macro@crate::QueryData).
///
/// # Safety
/// Do not implement it by hand. Types that differ only in lifetimes must fetch alike.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not query data: take a `#[derive(Component)]` type as `&T` or `&mut T`, or add `#[derive(QueryData)]` to a struct of such borrows",
    label = "not query data"
)]
pub unsafe trait QueryData {
    #[doc(hidden)]
    type Fetch: Fetch;
}

/// [`QueryData`] that changes nothing.
///
/// # Safety
/// Do not implement it by hand: all data that only reads has it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not query data: take a `#[derive(Component)]` type as `&T` or `&mut T`, or add `#[derive(QueryData)]` to a struct of such borrows",
    label = "not query data"
)]
pub unsafe trait ReadOnlyData: QueryData {}

// SAFETY: the bound says so.
unsafe impl<D: QueryData> ReadOnlyData for D where <D::Fetch as Fetch>::Writes: OnlyReads<D> {}

/// Holds for a fetch that changes nothing.
#[diagnostic::on_unimplemented(
    message = "`{D}` borrows a component mutably, and this only reads: use `query_mut`, or `&T`",
    label = "has a `&mut`"
)]
pub trait OnlyReads<D> {}

#[diagnostic::do_not_recommend]
impl<D> OnlyReads<D> for ReadOnly {}

/// Keeps the traits that `unsafe` relies on from being implemented elsewhere.
pub trait Sealed {}

type Pick<D, R, W> = <<<D as QueryData>::Fetch as Fetch>::Writes as Writes>::Pick<R, W>;

/// What the data `D` gives for one entity: `(&'a mut A, &'a B)` for `(&mut A, &B)`.
pub type Item<'a, D> = <<D as QueryData>::Fetch as Fetch>::Item<'a>;

/// What `D` gives through a shared borrow `'a` of its query: `(&'a A, &'a B)` for `(&mut A, &B)`.
/// Read-only data gives its [`Item`], which outlives the query and borrows only the world.
pub type SharedItem<'w, 'a, D> = Pick<D, Item<'w, D>, <<D as QueryData>::Fetch as Fetch>::View<'a>>;

/// What `D` gives for a run of entities: `(&'a mut [A], &'a [B])` for `(&mut A, &B)`.
pub type Chunk<'a, D> = <<D as QueryData>::Fetch as Fetch>::Slices<'a>;

/// [`Chunk`], as [`SharedItem`] is to [`Item`].
pub type SharedChunk<'w, 'a, D> = Pick<D, Chunk<'w, D>, <<D as QueryData>::Fetch as Fetch>::SliceViews<'a>>;

/// Query data that tells whether the entity has a `T`, without borrowing it.
///
/// A query gives a `bool` for it. As a system parameter, or a field of a derived struct, it is a
/// value that dereferences to one.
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

macro_rules! query_data {
    ($([$($generics:tt)*] $Data:ty => $Fetch:ty;)*) => {$(
        // SAFETY: the fetch has the data's own types, without their lifetimes.
        unsafe impl<$($generics)*> QueryData for $Data {
            type Fetch = $Fetch;
        }
    )*};
}

query_data! {
    [] Entity => Entity;
    [T: Component] &T => Read<T>;
    [T: Component] &mut T => Write<T>;
    [T: Component] Mut<'_, T> => WriteLazily<T>;
    [T: Component] Has<T> => Peek<T>;
    [D: QueryData] Option<D> => Option<D::Fetch>;
}

impl Sealed for Entity {}
impl<T> Sealed for Read<T> {}
impl<T> Sealed for Peek<T> {}
impl<F> Sealed for Option<F> {}

/// [`QueryData`] that borrows no `immutable` component mutably. Generic code that calls
/// [`World::query_mut`](crate::World::query_mut) takes this bound.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be queried mutably: take a `#[derive(Component)]` type as `&T`, or as `&mut T` unless it is `#[component(immutable)]`",
    label = "not query data, or writes an immutable component",
    note = "`index`, `unique`, `acyclic` and `exclusive` imply `immutable`; generic code needs the bound `Mutable`"
)]
pub trait MutableData: QueryData {}

impl<D: QueryData<Fetch: MayWrite>> MutableData for D {}

/// Holds for a fetch that writes only what may be written.
pub trait MayWrite {}

impl MayWrite for Entity {}
impl<T> MayWrite for Read<T> {}
impl<T> MayWrite for Peek<T> {}
impl<T: Mutable> MayWrite for Write<T> {}
impl<T: Mutable> MayWrite for WriteLazily<T> {}
impl<F: MayWrite> MayWrite for Option<F> {}
