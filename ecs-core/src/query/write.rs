//! Fetching components mutably, which is where a query tells the change log and the stamps.
#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;

use super::fetch::{Fetch, Ids, Open, QueryData, Writing};
use super::read::{ColumnState, Read, nth};
use crate::check::term::{Mode, NamedComponent, Stamp, Term};
use crate::component::info::{Component, ComponentId};
use crate::component::link_fields::{LinkField, single_link};
use crate::entity::location::{Location, TableId};
use crate::storage::change_log::log::Aspect;
use crate::storage::metadata::Tick;
use crate::storage::store::Storage;
use crate::util::sealed::Sealed;

/// Query data that borrows a component mutably, and counts as a change only if it is written through.
///
/// A plain `&mut T` counts as a change of every entity that it visits. The difference shows in
/// [`Changed`](crate::Changed), and in what links and families have to look at again. In chunks, it gives a plain
/// slice.
pub struct Mut<'a, T> {
    value: &'a mut T,
    /// The row's stamp and the present tick, if `T` is tracked.
    stamp: Option<(&'a mut Tick, Tick)>,
    /// Tells links and families that the row has been written, if any are derived from `T`.
    flag: Option<&'a mut bool>,
}

impl<'a, T> Mut<'a, T> {
    /// Counts as a change, and gives the plain reference.
    #[inline(always)]
    pub fn into_inner(mut self) -> &'a mut T {
        self.note_change();
        self.value
    }

    #[inline(always)]
    fn note_change(&mut self) {
        if let Some((stamp, now)) = &mut self.stamp {
            **stamp = *now;
        }
        if let Some(flag) = &mut self.flag {
            **flag = true;
        }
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
        self.note_change();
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

#[inline(always)]
fn stamper<T: Component>(column: ColumnState<'_>, table: TableId, rows: &Range<usize>, open: Open) -> Stamper {
    if const { T::TYPE_KEY.tracked } && open != Open::Read {
        open_stamps(column.storage, column.id, table, rows)
    } else {
        NO_STAMPER
    }
}

#[inline]
fn open_stamps(storage: &Storage, id: ComponentId, table: TableId, rows: &Range<usize>) -> Stamper {
    let stamps = storage.metadata.stamps(id, table, Stamp::Changed).expect("a tracked column has stamps");
    let now = storage.metadata.now();
    // Checked first, since the atomic write costs more than the rest of a lookup.
    if stamps.newest.load(Relaxed) < now {
        stamps.newest.fetch_max(now, Relaxed);
    }
    (NonNull::from(&stamps.rows[rows.clone()]).cast(), now)
}

/// Logs and stamps a write to one value whose type is known only at run time.
///
/// # Safety
/// The row has the component, and the caller may write it there.
#[inline]
pub(super) unsafe fn note_write(
    storage: &Storage,
    component: ComponentId,
    is_tracked: bool,
    Location { table, row }: Location,
) {
    let rows = row as usize..row as usize + 1;
    if is_tracked {
        let (stamp, now) = open_stamps(storage, component, table, &rows);
        // SAFETY: a row's stamp belongs to whoever may write its value.
        unsafe { stamp.write(now) };
    }
    if storage.changes.is_kept_for(component) {
        // SAFETY: the caller may write the component on this row.
        unsafe { storage.note_rows(component, Aspect::BOTH, table, rows) };
    }
}

/// The items of `Fetch` that are the same for `&mut T` and `Mut<T>`. Their columns are the values, the stamps, and then
/// whatever else the fetch needs.
macro_rules! writing_fetch {
    () => {
        const TERM: Term<'static> = Term::Borrow(NamedComponent::of::<T>(), Mode::Write);
        type Writes = Writing;
        type View<'a> = &'a T;
        type Slices<'a> = &'a mut [T];
        type SliceViews<'a> = &'a [T];
        type Unaliased<'a> = &'a mut [T];
        /// With whether the component has a change log.
        type State<'w> = (ColumnState<'w>, bool);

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
        unsafe fn view<'a>(columns: Self::Columns, row: usize) -> &'a T {
            // SAFETY: the row is within the span, and the caller rules out writers.
            unsafe { Read::<T>::view(columns.0, row) }
        }

        #[inline(always)]
        unsafe fn slice_views<'a>(columns: Self::Columns, len: usize) -> &'a [T] {
            // SAFETY: the rows are within the span, and the caller rules out writers.
            unsafe { Read::<T>::slice_views(columns.0, len) }
        }

        #[inline(always)]
        unsafe fn unaliased<'a>(columns: Self::Columns, len: usize) -> &'a mut [T] {
            // SAFETY: the rows have values, which are the caller's to write.
            unsafe { NonNull::slice_from_raw_parts(columns.0, len).as_mut() }
        }

        #[inline(always)]
        fn reopen(mut columns: Self::Columns, slice: &mut [T]) -> Self::Columns {
            columns.0 = NonNull::from(slice).cast();
            columns
        }
    };
}

/// Fetches `&mut T`.
pub struct Write<T>(PhantomData<fn(T) -> T>);

impl<T> Sealed for Write<T> {}

// SAFETY: `TERM` writes `T`, which covers its stamps, and the views are those of `Read`.
unsafe impl<T: Component> Fetch for Write<T> {
    writing_fetch!();

    type Item<'a> = &'a mut T;
    type Columns = (NonNull<T>, Stamper);
    const NONE: Self::Columns = (NonNull::dangling(), NO_STAMPER);
    const SINGLE_LINKS: usize = if LinkField::are_single(T::LINKS) { T::LINKS.len() } else { 0 };

    #[inline(always)]
    unsafe fn columns(
        (column, is_logged): Self::State<'_>,
        table: TableId,
        rows: &Range<usize>,
        open: Open,
    ) -> Self::Columns {
        if is_logged {
            let aspects = match open {
                Open::Read => &[][..],
                Open::WriteComparingLinks if Self::SINGLE_LINKS > 0 => &[Aspect::Value],
                Open::Write | Open::WriteComparingLinks => Aspect::BOTH,
                Open::LogLinks => &[Aspect::Links],
            };
            if !aspects.is_empty() {
                // SAFETY: rows are opened for writing only by whoever has claimed them.
                unsafe { column.storage.note_rows(column.id, aspects, table, rows.start..rows.end) };
            }
        }
        // SAFETY: the table matches, and the rows are in use.
        (unsafe { Read::<T>::columns(column, table, rows, open) }, stamper::<T>(column, table, rows, open))
    }

    // The condition is a constant and the tuples stay whole, so that a debug build copies little for each row.
    #[inline(always)]
    unsafe fn item<'a>(columns: Self::Columns, row: usize) -> &'a mut T {
        // SAFETY: the row has a value, and a stamp if it is tracked; both are the caller's.
        unsafe {
            if const { T::TYPE_KEY.tracked } {
                *nth(columns.1.0, row) = columns.1.1;
            }
            &mut *nth(columns.0, row)
        }
    }

    #[inline(always)]
    unsafe fn slices<'a>(columns: Self::Columns, len: usize) -> &'a mut [T] {
        let (_, (stamps, now)) = columns;
        // SAFETY: each row has a value, and a stamp if it is tracked; all are the caller's.
        unsafe {
            if T::TYPE_KEY.tracked {
                NonNull::slice_from_raw_parts(stamps, len).as_mut().fill(now);
            }
            Self::unaliased(columns, len)
        }
    }

    #[inline(always)]
    unsafe fn read_links(columns: Self::Columns, row: usize, links: &mut [u64]) {
        // SAFETY: the row is within the span, and the caller rules out writers.
        let value = unsafe { Self::view(columns, row) };
        for (field, link) in links[..Self::SINGLE_LINKS].iter_mut().enumerate() {
            *link = single_link(value, field as u16).unwrap_or(*link);
        }
    }
}

/// Fetches [`Mut<T>`].
pub struct WriteLazily<T>(PhantomData<fn(T) -> T>);

impl<T> Sealed for WriteLazily<T> {}

// SAFETY: `TERM` writes `T`, which covers its stamps and its flags, and the views are those of `Read`.
unsafe impl<T: Component> Fetch for WriteLazily<T> {
    writing_fetch!();

    type Item<'a> = Mut<'a, T>;
    /// The last is the change log's flag for each row, if it wants any.
    type Columns = (NonNull<T>, Stamper, Option<NonNull<bool>>);
    const NONE: Self::Columns = (NonNull::dangling(), NO_STAMPER, None);

    #[inline(always)]
    unsafe fn columns(
        (column, is_logged): Self::State<'_>,
        table: TableId,
        rows: &Range<usize>,
        open: Open,
    ) -> Self::Columns {
        let mut flags = None;
        if is_logged && matches!(open, Open::Write | Open::WriteComparingLinks) {
            // SAFETY: rows are opened for writing only by whoever has claimed them.
            flags = unsafe { column.storage.note_flagged_rows(column.id, table, rows.start..rows.end) };
        }
        // SAFETY: the table matches, and the rows are in use.
        (unsafe { Read::<T>::columns(column, table, rows, open) }, stamper::<T>(column, table, rows, open), flags)
    }

    #[inline(always)]
    unsafe fn item<'a>(columns: Self::Columns, row: usize) -> Mut<'a, T> {
        // SAFETY: the row has a value, a stamp if it is tracked, and a flag if there are any; all are the caller's.
        unsafe {
            Mut {
                value: &mut *nth(columns.0, row),
                stamp: if const { T::TYPE_KEY.tracked } {
                    Some((&mut *nth(columns.1.0, row), columns.1.1))
                } else {
                    None
                },
                flag: columns.2.map(|flags| &mut *nth(flags, row)),
            }
        }
    }

    #[inline(always)]
    unsafe fn slices<'a>((values, stamper, flags): Self::Columns, len: usize) -> &'a mut [T] {
        // SAFETY: each row has a value, and a flag if there are any; all are the caller's.
        unsafe {
            if let Some(flags) = flags {
                NonNull::slice_from_raw_parts(flags, len).as_mut().fill(true);
            }
            Write::<T>::slices((values, stamper), len)
        }
    }
}

// SAFETY: the fetch has the data's own type, without its lifetime.
unsafe impl<T: Component> QueryData for &mut T {
    type Fetch = Write<T>;
}

// SAFETY: the fetch has the data's own type, without its lifetime.
unsafe impl<T: Component> QueryData for Mut<'_, T> {
    type Fetch = WriteLazily<T>;
}
