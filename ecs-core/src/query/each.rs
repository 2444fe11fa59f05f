//! `Each` and `EachMut`: an entity's components that implement a trait.
//!
//! The item is only a place and a list of columns. It makes each trait object as it is iterated, and that is when a
//! mutable one counts as a change.
#![allow(unsafe_code)]

use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use super::data::MayWrite;
use super::fetch::{Fetch, Ids, Open, QueryData, ReadOnly, Writing};
use super::traits::{TraitColumn, TraitColumns};
use super::write::note_write;
use crate::check::term::{Mode, Term};
use crate::component::traits::{Casts, Implementors};
use crate::entity::location::{Location, TableId};
use crate::storage::store::Storage;
use crate::util::sealed::Sealed;

/// Query data for an entity's enabled components that have `#[component(implements(Trait))]`, as `Each<dyn Trait>`. It
/// matches an entity with at least one.
///
/// ```
/// # use ecs_core::prelude::*;
/// trait Tooltip {
///     fn text(&self) -> String;
/// }
///
/// #[derive(Component)]
/// #[component(implements(Tooltip))]
/// struct Price(u32);
///
/// impl Tooltip for Price {
///     fn text(&self) -> String {
///         format!("{} gold", self.0)
///     }
/// }
///
/// let mut world = World::new();
/// let sword = world.spawn(Price(30));
/// let lines: Vec<_> = world.query::<Each<dyn Tooltip>>().get(sword)?.iter().map(|tip| tip.text()).collect();
/// assert_eq!(lines, ["30 gold"]);
/// # Ok::<(), Error>(())
/// ```
///
/// The components are of several types, so there are no `chunks`:
///
/// ```compile_fail,E0080
/// # use ecs_core::prelude::*;
/// # trait Tooltip {}
/// World::new().query::<Option<Each<dyn Tooltip>>>().chunks().count();
/// ```
pub struct Each<'a, T: ?Sized> {
    storage: &'a Storage,
    at: Location,
    columns: &'a [TraitColumn],
    casts: &'a [Casts<T>],
    heed_disabled: bool,
}

/// Like [`Each`], with mutable access. It leaves out `immutable` components.
pub struct EachMut<'a, T: ?Sized>(Each<'a, T>, PhantomData<fn(&mut T) -> &mut T>);

/// The iterator of [`Each::iter`] and [`EachMut::iter`].
#[must_use]
pub struct EachIter<'a, T: ?Sized>(Each<'a, T>);

/// The iterator of [`EachMut::iter_mut`].
#[must_use]
pub struct EachIterMut<'a, T: ?Sized>(EachMut<'a, T>);

impl<'a, T: ?Sized> Each<'a, T> {
    /// The components, in order of name.
    #[inline]
    pub fn iter(&self) -> EachIter<'a, T> {
        EachIter(*self)
    }

    /// Drops its columns up to the first that counts, and gives that one with its start.
    #[inline(always)]
    fn take_column(&mut self) -> Option<(TraitColumn, NonNull<u8>)> {
        loop {
            let column = *self.columns.split_off_first()?;
            if self.heed_disabled && self.storage.metadata.is_disabled(column.id, self.at) {
                continue;
            }
            if let Some(start) = self.storage.starts(column.id).get(self.at.table) {
                return Some((column, start));
            }
        }
    }
}

impl<T: ?Sized> EachMut<'_, T> {
    /// The components, in order of name.
    #[inline]
    pub fn iter(&self) -> EachIter<'_, T> {
        EachIter(self.0)
    }

    /// The same, mutably. Each that it gives counts as changed.
    #[inline]
    pub fn iter_mut(&mut self) -> EachIterMut<'_, T> {
        EachIterMut(EachMut(self.0, PhantomData))
    }
}

impl<'a, T: ?Sized> Iterator for EachIter<'a, T> {
    type Item = &'a T;

    #[inline]
    fn next(&mut self) -> Option<&'a T> {
        let (column, start) = self.0.take_column()?;
        let Each { at, casts, .. } = self.0;
        // SAFETY: an `Each<'a>` is made only for a row whose implementors may be read for `'a`, and the casts at a
        // column's place are those of its component.
        Some(unsafe { (casts[column.place].shared)(start, at.row as usize).as_ref() })
    }
}

impl<'a, T: ?Sized> Iterator for EachIterMut<'a, T> {
    type Item = &'a mut T;

    #[inline]
    fn next(&mut self) -> Option<&'a mut T> {
        let EachMut(each, _) = &mut self.0;
        let (column, start) = each.take_column()?;
        // SAFETY: an `EachMut<'a>` is made only for a row whose implementors are its own for `'a`. No component is listed
        // twice, its column has just been dropped from the list, and the casts at its place are its own.
        unsafe {
            note_write(each.storage, column.id, column.is_tracked, each.at);
            Some((each.casts[column.place].mutable)(start, each.at.row as usize).as_mut())
        }
    }
}

impl<T: ?Sized> FusedIterator for EachIter<'_, T> {}
impl<T: ?Sized> FusedIterator for EachIterMut<'_, T> {}

macro_rules! into_iterator {
    ($Data:ty, $Iter:ident, $into_iter:expr) => {
        impl<'a, T: ?Sized> IntoIterator for $Data {
            type Item = <Self::IntoIter as Iterator>::Item;
            type IntoIter = $Iter<'a, T>;

            #[inline]
            fn into_iter(self) -> $Iter<'a, T> {
                $into_iter(self)
            }
        }
    };
}

into_iterator!(Each<'a, T>, EachIter, EachIter);
into_iterator!(&Each<'a, T>, EachIter, Each::iter);
into_iterator!(EachMut<'a, T>, EachIterMut, EachIterMut);
into_iterator!(&'a EachMut<'_, T>, EachIter, EachMut::iter);
into_iterator!(&'a mut EachMut<'_, T>, EachIterMut, EachMut::iter_mut);

impl<T: ?Sized> Clone for EachIter<'_, T> {
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl<T: ?Sized> fmt::Debug for EachIter<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EachIter").finish_non_exhaustive()
    }
}

impl<T: ?Sized> fmt::Debug for EachIterMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EachIterMut").finish_non_exhaustive()
    }
}

impl<T: ?Sized> Clone for Each<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Each<'_, T> {}

impl<T: ?Sized> fmt::Debug for Each<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Each").field("len", &self.iter().count()).finish()
    }
}

impl<T: ?Sized> fmt::Debug for EachMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EachMut").field(&self.0).finish()
    }
}

/// Stands for the slices of a trait's implementors. There are none, since those are of several types.
pub enum NoChunksOfATrait {}

/// The first row of a span, as an [`Each`] without its lifetime.
pub struct FirstRow<T: ?Sized>(NonNull<Storage>, Location, NonNull<[TraitColumn]>, NonNull<[Casts<T>]>, bool);

impl<T: ?Sized> Clone for FirstRow<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for FirstRow<T> {}

impl<T: ?Sized> FirstRow<T> {
    /// # Safety
    /// The row is within the span, whose storage and plan are borrowed for `'a`. Its implementors may be read for `'a`.
    #[inline(always)]
    unsafe fn nth<'a>(columns: Option<Self>, row: usize) -> Each<'a, T> {
        let Self(storage, first, columns, casts, heed_disabled) = columns.expect("the span has a row");
        let at = Location { row: first.row + row as u32, ..first };
        // SAFETY: these were made from references to the storage, the plan and a static.
        unsafe {
            Each { storage: storage.as_ref(), at, columns: columns.as_ref(), casts: casts.as_ref(), heed_disabled }
        }
    }
}

macro_rules! trait_fetch {
    ($(#[$doc:meta])* $Fetch:ident, $Data:ident, $mode:expr, $Writes:ty, $wrap:expr) => {
        $(#[$doc])*
        pub struct $Fetch<T: ?Sized>(PhantomData<fn(&T) -> &T>);

        impl<T: ?Sized> Sealed for $Fetch<T> {}
        impl<T: ?Sized> MayWrite for $Fetch<T> {}

        // SAFETY: the fetch has the data's own type, without its lifetime.
        unsafe impl<T: ?Sized + 'static> QueryData for $Data<'_, T> {
            type Fetch = $Fetch<T>;
        }

        // SAFETY: `TERM` borrows, in this mode, every implementor that the plan lists for it. A view only reads.
        unsafe impl<T: ?Sized + 'static> Fetch for $Fetch<T> {
            const TERM: Term<'static> = Term::Implements(Implementors::of::<T>, $mode);
            type Writes = $Writes;
            type Item<'a> = $Data<'a, T>;
            type View<'a> = Each<'a, T>;
            type Slices<'a> = NoChunksOfATrait;
            type SliceViews<'a> = NoChunksOfATrait;
            type Unaliased<'a> = ();
            type State<'w> = (&'w Storage, &'w TraitColumns, &'static [Casts<T>], bool);
            type Columns = Option<FirstRow<T>>;
            const NONE: Self::Columns = None;

            #[inline(always)]
            fn state<'w>(storage: &'w Storage, ids: &mut Ids<'w>) -> Self::State<'w> {
                let columns = ids.traits.next().expect("the plan has one for each trait");
                (storage, columns, columns.all.casts(), ids.heed_disabled)
            }

            #[inline(always)]
            fn matches((storage, columns, casts, heed_disabled): Self::State<'_>, at: Location) -> bool {
                Each { storage, at, columns: columns.of(at.table), casts, heed_disabled }.take_column().is_some()
            }

            #[inline(always)]
            unsafe fn columns((storage, columns, casts, heeds): Self::State<'_>, table: TableId, rows: &Range<usize>, _: Open) -> Self::Columns {
                let first = Location { table, row: rows.start as u32 };
                let heeds = heeds && storage.table(table).has_disabled();
                Some(FirstRow(storage.into(), first, columns.of(table).into(), casts.into(), heeds))
            }

            #[inline(always)]
            unsafe fn item<'a>(columns: Self::Columns, row: usize) -> Self::Item<'a> {
                // SAFETY: the row is within the span, and the borrows of `TERM` on it are the caller's for `'a`.
                $wrap(unsafe { FirstRow::nth(columns, row) })
            }

            #[inline(always)]
            unsafe fn view<'a>(columns: Self::Columns, row: usize) -> Each<'a, T> {
                // SAFETY: the row is within the span, and nothing writes its implementors for `'a`.
                unsafe { FirstRow::nth(columns, row) }
            }

            unsafe fn slices<'a>(_: Self::Columns, _: usize) -> Self::Slices<'a> {
                unreachable!("`chunks` does not compile for a trait")
            }

            unsafe fn slice_views<'a>(_: Self::Columns, _: usize) -> Self::SliceViews<'a> {
                unreachable!("`chunks` does not compile for a trait")
            }

            unsafe fn unaliased<'a>(_: Self::Columns, _: usize) -> Self::Unaliased<'a> {}

            #[inline(always)]
            fn reopen(columns: Self::Columns, (): ()) -> Self::Columns {
                columns
            }
        }
    };
}

trait_fetch!(
    /// Fetches [`Each`].
    ReadEach, Each, Mode::Read, ReadOnly, std::convert::identity
);
trait_fetch!(
    /// Fetches [`EachMut`].
    WriteEach, EachMut, Mode::Write, Writing, |each| EachMut(each, PhantomData)
);
