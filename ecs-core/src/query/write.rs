//! Fetching components mutably, which is where a query tells the change log and the stamps.
#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;

use super::fetch::{ColumnState, Fetch, Ids, QueryData, Read, Writing, nth};
use crate::check::term::{Mode, NamedComponent, Stamp, Term};
use crate::component::info::Component;
use crate::entity::location::{Location, TableId};
use crate::storage::metadata::Tick;
use crate::storage::store::Storage;
use crate::util::sealed::Sealed;

/// Query data that borrows a component mutably, and counts as a change only if it is written through.
///
/// A plain `&mut T` counts as a change of every entity that it visits. The difference shows in
/// [`Changed`](crate::Changed). In chunks, it gives a plain slice.
pub struct Mut<'a, T> {
    value: &'a mut T,
    /// The row's stamp and the present tick, if `T` is tracked.
    stamp: Option<(&'a mut Tick, Tick)>,
}

impl<'a, T> Mut<'a, T> {
    /// Counts as a change, and gives the plain reference.
    #[inline(always)]
    pub fn into_inner(self) -> &'a mut T {
        if let Some((stamp, now)) = self.stamp {
            *stamp = now;
        }
        self.value
    }
}

impl<T> Deref for Mut<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T> DerefMut for Mut<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        if let Some((stamp, now)) = &mut self.stamp {
            **stamp = *now;
        }
        self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Mut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// The stamps of a span, and the present tick. They mean nothing unless the type is tracked.
type Stamper = (NonNull<Tick>, Tick);

const NO_STAMPER: Stamper = (NonNull::dangling(), 0);

fn stamper(ColumnState { storage, id, .. }: ColumnState<'_>, table: TableId, rows: &Range<usize>) -> Stamper {
    let stamps = storage.metadata.stamps(id, table, Stamp::Changed).expect("a tracked column has stamps");
    let now = storage.metadata.now();
    stamps.newest.fetch_max(now, Relaxed);
    (NonNull::from(&stamps.rows[rows.clone()]).cast(), now)
}

macro_rules! write_fetch {
    ($(#[$doc:meta])* $Fetch:ident, $Item:ty, |$columns:ident, $row:ident| $item:expr) => {
        $(#[$doc])*
        pub struct $Fetch<T>(PhantomData<fn(T) -> T>);

        impl<T> Sealed for $Fetch<T> {}

        // SAFETY: `TERM` writes `T`, which covers its stamps, and the views are those of `Read`.
        unsafe impl<T: Component> Fetch for $Fetch<T> {
            const TERM: Term<'static> = Term::Borrow(NamedComponent::of::<T>(), Mode::Write);
            type Writes = Writing;
            type Item<'a> = $Item;
            type View<'a> = &'a T;
            type Slices<'a> = &'a mut [T];
            type SliceViews<'a> = &'a [T];
            type Unaliased<'a> = &'a mut [T];
            type State<'w> = (ColumnState<'w>, bool);
            type Columns = (NonNull<T>, Stamper);
            const NONE: Self::Columns = (NonNull::dangling(), NO_STAMPER);

            #[inline(always)]
            fn state<'w>(storage: &'w Storage, ids: &mut Ids<'w>) -> Self::State<'w> {
                let column = Read::<T>::state(storage, ids);
                (column, storage.changes.is_kept_for(column.id))
            }

            #[inline(always)]
            fn matches((column, _): Self::State<'_>, at: Location) -> bool {
                Read::<T>::matches(column, at)
            }

            #[inline(always)]
            unsafe fn columns((column, logged): Self::State<'_>, table: TableId, rows: &Range<usize>, mode: Mode) -> Self::Columns {
                if logged && mode.writes() {
                    column.storage.note_rows(column.id, table, rows.start..rows.end);
                }
                let stamper = if T::TYPE_KEY.tracked && mode.writes() { stamper(column, table, rows) } else { NO_STAMPER };
                // SAFETY: the same contract.
                (unsafe { Read::<T>::columns(column, table, rows, mode) }, stamper)
            }

            #[inline(always)]
            unsafe fn item<'a>($columns: Self::Columns, $row: usize) -> Self::Item<'a> {
                // SAFETY: the row has a value, and a stamp if it is tracked; both are the caller's.
                unsafe { $item }
            }

            #[inline(always)]
            unsafe fn view<'a>((start, _): Self::Columns, row: usize) -> &'a T {
                // SAFETY: the same contract.
                unsafe { Read::<T>::view(start, row) }
            }

            #[inline(always)]
            unsafe fn slices<'a>(columns: Self::Columns, len: usize) -> &'a mut [T] {
                let (_, (stamps, now)) = columns;
                // SAFETY: as in `item`, for each row.
                unsafe {
                    if T::TYPE_KEY.tracked {
                        NonNull::slice_from_raw_parts(stamps, len).as_mut().fill(now);
                    }
                    Self::unaliased(columns, len)
                }
            }

            #[inline(always)]
            unsafe fn slice_views<'a>((start, _): Self::Columns, len: usize) -> &'a [T] {
                // SAFETY: the same contract.
                unsafe { Read::<T>::slice_views(start, len) }
            }

            #[inline(always)]
            unsafe fn unaliased<'a>((start, _): Self::Columns, len: usize) -> &'a mut [T] {
                // SAFETY: as in `item`, for each row.
                unsafe { NonNull::slice_from_raw_parts(start, len).as_mut() }
            }

            #[inline(always)]
            fn reopen((_, stamper): Self::Columns, slice: &mut [T]) -> Self::Columns {
                (NonNull::from(slice).cast(), stamper)
            }
        }
    };
}

// The conditions are constants and the tuples stay whole, so that a debug build copies little for each row.
write_fetch!(
    /// Fetches `&mut T`.
    Write, &'a mut T, |columns, row| {
        if const { T::TYPE_KEY.tracked } {
            *nth(columns.1.0, row) = columns.1.1;
        }
        &mut *nth(columns.0, row)
    }
);
write_fetch!(
    /// Fetches [`Mut<T>`].
    WriteLazily, Mut<'a, T>, |columns, row| Mut {
        value: &mut *nth(columns.0, row),
        stamp: if const { T::TYPE_KEY.tracked } { Some((&mut *nth(columns.1.0, row), columns.1.1)) } else { None },
    }
);

// SAFETY: the fetch has the data's own type, without its lifetime.
unsafe impl<T: Component> QueryData for &mut T {
    type Fetch = Write<T>;
}

// SAFETY: the fetch has the data's own type, without its lifetime.
unsafe impl<T: Component> QueryData for Mut<'_, T> {
    type Fetch = WriteLazily<T>;
}
