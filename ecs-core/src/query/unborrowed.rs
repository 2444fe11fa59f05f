//! The fetches that borrow no component: an entity's id, and whether it has a component.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use super::fetch::{Fetch, Ids, Open, QueryData, ReadOnly};
use super::has::Has;
use super::read::{ColumnState, nth};
use crate::check::term::{NamedComponent, Term};
use crate::component::info::Component;
use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::storage::store::{ColumnStarts, Storage};
use crate::util::sealed::Sealed;

/// The methods of a fetch that borrows no component, whose views are therefore its items.
macro_rules! unborrowed_methods {
    () => {
        type Writes = ReadOnly;
        type View<'a> = Self::Item<'a>;
        type SliceViews<'a> = Self::Slices<'a>;
        type Unaliased<'a> = ();

        #[inline(always)]
        fn matches(_: Self::State<'_>, _: Location) -> bool {
            true
        }

        #[inline(always)]
        unsafe fn view<'a>(columns: Self::Columns, row: usize) -> Self::View<'a> {
            // SAFETY: the contracts differ only in borrows, and there are none.
            unsafe { Self::item(columns, row) }
        }

        #[inline(always)]
        unsafe fn slice_views<'a>(columns: Self::Columns, len: usize) -> Self::SliceViews<'a> {
            // SAFETY: the rows are within the span, and there are no borrows to have.
            unsafe { Self::slices(columns, len) }
        }

        #[inline(always)]
        unsafe fn unaliased<'a>(_: Self::Columns, _: usize) -> Self::Unaliased<'a> {}

        #[inline(always)]
        fn reopen(columns: Self::Columns, (): ()) -> Self::Columns {
            columns
        }
    };
}

// SAFETY: it fetches no component. A table's entities change only under `&mut Storage`.
unsafe impl Fetch for Entity {
    const TERM: Term<'static> = Term::ALWAYS;
    type Item<'a> = Entity;
    type Slices<'a> = &'a [Entity];
    type State<'w> = &'w Storage;
    type Columns = NonNull<Entity>;
    const NONE: Self::Columns = NonNull::dangling();
    unborrowed_methods!();

    #[inline(always)]
    fn state<'w>(storage: &'w Storage, _: &mut Ids<'w>) -> &'w Storage {
        storage
    }

    #[inline(always)]
    unsafe fn columns(storage: &Storage, table: TableId, rows: &Range<usize>, _: Open) -> NonNull<Entity> {
        // SAFETY: the table exists, and the rows are in use.
        unsafe { NonNull::from(storage.tables().get_unchecked(table.index()).entities()).cast().add(rows.start) }
    }

    #[inline(always)]
    unsafe fn item<'a>(start: NonNull<Entity>, row: usize) -> Self::Item<'a> {
        // SAFETY: the row is within the span.
        unsafe { *nth(start, row) }
    }

    #[inline(always)]
    unsafe fn slices<'a>(start: NonNull<Entity>, len: usize) -> Self::Slices<'a> {
        // SAFETY: the rows are within the span.
        unsafe { NonNull::slice_from_raw_parts(start, len).as_ref() }
    }
}

/// Fetches whether the entity has a `T`.
pub struct Peek<T>(PhantomData<fn(T) -> T>);

// SAFETY: `TERM` names `T`, whose values are never touched.
unsafe impl<T: Component> Fetch for Peek<T> {
    const TERM: Term<'static> = Term::Peek(NamedComponent::of::<T>());
    type Item<'a> = bool;
    type Slices<'a> = bool;
    type State<'w> = ColumnStarts<'w>;
    type Columns = bool;
    const NONE: bool = false;
    unborrowed_methods!();

    #[inline(always)]
    fn state<'w>(storage: &'w Storage, ids: &mut Ids<'w>) -> ColumnStarts<'w> {
        ColumnState::next(storage, ids).starts
    }

    #[inline(always)]
    unsafe fn columns(starts: ColumnStarts<'_>, table: TableId, _: &Range<usize>, _: Open) -> bool {
        starts.get(table).is_some()
    }

    #[inline(always)]
    unsafe fn item<'a>(has: bool, _: usize) -> Self::Item<'a> {
        has
    }

    #[inline(always)]
    unsafe fn slices<'a>(has: bool, _: usize) -> Self::Slices<'a> {
        has
    }
}

impl Sealed for Entity {}

impl<T> Sealed for Peek<T> {}

// SAFETY: the fetch has the data's own type, without its lifetime.
unsafe impl QueryData for Entity {
    type Fetch = Entity;
}

// SAFETY: the fetch has the data's own type, without its lifetime.
unsafe impl<T: Component> QueryData for Has<T> {
    type Fetch = Peek<T>;
}
