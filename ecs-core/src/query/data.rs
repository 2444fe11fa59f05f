//! The types that query data gives, and which data may be queried mutably.
//!
//! The aliases here name a fetch's associated types, so that users' signatures need not mention the hidden [`Fetch`].

use super::fetch::{Fetch, QueryData, Writes};
use super::read::Read;
use super::unborrowed::Peek;
use super::write::{Write, WriteLazily};
use crate::component::info::Mutable;
use crate::entity::id::Entity;

/// `R` if `D` only reads, and otherwise `W`.
type Pick<D, R, W> = <<<D as QueryData>::Fetch as Fetch>::Writes as Writes>::Pick<R, W>;

/// What the data `D` gives for one entity: `(&'a mut A, &'a B)` for `(&mut A, &B)`.
pub type Item<'a, D> = <<D as QueryData>::Fetch as Fetch>::Item<'a>;

/// What `D` gives through a shared borrow `'a` of its query: `(&'a A, &'a B)` for `(&mut A, &B)`.
/// Read-only data gives its [`Item`], which outlives the query and borrows only the world.
pub type SharedItem<'w, 'a, D> = Pick<D, Item<'w, D>, <<D as QueryData>::Fetch as Fetch>::View<'a>>;

/// What `D` gives for consecutive entities of a table: `(&'a mut [A], &'a [B])` for `(&mut A, &B)`.
pub type Chunk<'a, D> = <<D as QueryData>::Fetch as Fetch>::Slices<'a>;

/// [`Chunk`], as [`SharedItem`] is to [`Item`].
pub type SharedChunk<'w, 'a, D> = Pick<D, Chunk<'w, D>, <<D as QueryData>::Fetch as Fetch>::SliceViews<'a>>;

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
