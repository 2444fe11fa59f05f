//! Fetching `&T`, and finding a component's column, which the other fetches build on.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::{self, NonNull};

use super::fetch::{Fetch, Ids, Open, QueryData, ReadOnly};
use crate::check::term::{Mode, NamedComponent, Term};
use crate::component::info::{Component, ComponentId};
use crate::entity::location::{Location, TableId};
use crate::storage::store::{ColumnStarts, Storage};
use crate::util::sealed::Sealed;

/// Finds one component's column in any table.
#[derive(Clone, Copy)]
pub struct ColumnState<'w> {
    pub(super) starts: ColumnStarts<'w>,
    pub(super) storage: &'w Storage,
    pub(super) id: ComponentId,
    heed_disabled: bool,
}

impl<'w> ColumnState<'w> {
    #[inline(always)]
    pub(super) fn next(storage: &'w Storage, ids: &mut Ids<'w>) -> Self {
        // SAFETY: only a plan can make `Ids`, and it has one for each component that is fetched.
        let id = unsafe { *ids.rest.next().unwrap_unchecked() };
        let starts = if let Some(starts) = ids.known.0 { starts } else { storage.starts(id) };
        ids.known = (ids.known.1, None);
        Self { starts, storage, id, heed_disabled: ids.heed_disabled }
    }
}

/// # Safety
/// The row is within the column that starts there.
#[inline(always)]
pub(super) unsafe fn nth<T>(start: NonNull<T>, row: usize) -> *mut T {
    // In a debug build, `add` calls a check that costs more than the rest of a row.
    #[cfg(debug_assertions)]
    return start.as_ptr().wrapping_add(row);
    // SAFETY: the row is within the column, which is one allocation.
    #[cfg(not(debug_assertions))]
    unsafe {
        start.as_ptr().add(row)
    }
}

/// Defines each getter of `Read<T>` as one that gives a shared reference.
macro_rules! shared_getters {
    ($Output:ty, |$start:ident, $at:ident| $pointer:expr, $($getter:ident -> $Name:ident),*) => {$(
        type $Name<'a> = $Output;

        #[inline(always)]
        unsafe fn $getter<'a>($start: NonNull<T>, $at: usize) -> Self::$Name<'a> {
            // SAFETY: the rows have values, which the caller may borrow.
            unsafe { &*$pointer }
        }
    )*};
}

/// Fetches `&T`.
pub struct Read<T>(PhantomData<fn(T) -> T>);

// SAFETY: `TERM` reads `T`, and so does everything below.
unsafe impl<T: Component> Fetch for Read<T> {
    const TERM: Term<'static> = Term::Borrow(NamedComponent::of::<T>(), Mode::Read);
    type Writes = ReadOnly;
    type State<'w> = ColumnState<'w>;
    type Columns = NonNull<T>;
    const NONE: Self::Columns = NonNull::dangling();
    shared_getters!(&'a T, |start, row| nth(start, row), item -> Item, view -> View);
    shared_getters!(
        &'a [T], |start, len| ptr::slice_from_raw_parts(start.as_ptr(), len),
        slices -> Slices, slice_views -> SliceViews, unaliased -> Unaliased
    );

    #[inline(always)]
    fn state<'w>(storage: &'w Storage, ids: &mut Ids<'w>) -> ColumnState<'w> {
        ColumnState::next(storage, ids)
    }

    #[inline(always)]
    fn matches(column: ColumnState<'_>, at: Location) -> bool {
        column.starts.get(at.table).is_some()
            && !(column.heed_disabled && column.storage.metadata.is_disabled(column.id, at))
    }

    #[inline(always)]
    unsafe fn columns(column: ColumnState<'_>, table: TableId, rows: &Range<usize>, _: Open) -> NonNull<T> {
        // SAFETY: the table has the column, and the column has the rows.
        unsafe { column.starts.get_unchecked(table).cast::<T>().add(rows.start) }
    }

    #[inline(always)]
    fn reopen(_: NonNull<T>, slice: &[T]) -> NonNull<T> {
        NonNull::from(slice).cast()
    }
}

impl<T> Sealed for Read<T> {}

// SAFETY: the fetch has the data's own type, without its lifetime.
unsafe impl<T: Component> QueryData for &T {
    type Fetch = Read<T>;
}
