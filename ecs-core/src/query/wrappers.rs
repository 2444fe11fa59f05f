//! Fetches that wrap another: an `Option`, and a struct that derives `QueryData`.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;

use super::data::MayWrite;
use super::fetch::{Fetch, Ids, Open, QueryData};
use crate::check::term::Term;
use crate::entity::location::{Location, TableId};
use crate::storage::store::Storage;
use crate::util::sealed::Sealed;

macro_rules! named_getters {
    ($($getter:ident -> $Output:ident),*) => {
        /// Turns each kind of result of a fetch into a struct.
        pub trait NamedFields: 'static {
            /// The fetch of the struct's fields.
            type Fields: Fetch;
            $(
                /// The struct for the fetch's type of this name.
                type $Output<'a>;
                /// Moves the values into it.
                fn $getter<'a>(fields: <Self::Fields as Fetch>::$Output<'a>) -> Self::$Output<'a>;
            )*
        }

        // SAFETY: it fetches what the fields do. `NamedFields` is safe code, given only what they give.
        unsafe impl<N: NamedFields> Fetch for DerivedFetch<N> {
            const TERM: Term<'static> = N::Fields::TERM;
            type Writes = <N::Fields as Fetch>::Writes;
            type State<'w> = <N::Fields as Fetch>::State<'w>;
            type Columns = <N::Fields as Fetch>::Columns;
            type Unaliased<'a> = <N::Fields as Fetch>::Unaliased<'a>;
            const NONE: Self::Columns = N::Fields::NONE;
            const SINGLE_LINKS: usize = N::Fields::SINGLE_LINKS;
            const FOLLOWS_LINKS: bool = N::Fields::FOLLOWS_LINKS;

            #[inline(always)]
            unsafe fn follow(state: &Self::State<'_>, columns: &mut Self::Columns, row: usize, open: Open) -> bool {
                // SAFETY: the state, the columns and `TERM` are the fields' own.
                unsafe { N::Fields::follow(state, columns, row, open) }
            }

            #[inline(always)]
            unsafe fn read_links(columns: Self::Columns, row: usize, links: &mut [u64]) {
                // SAFETY: the columns are those of the inner fetch, and nothing writes the row meanwhile.
                unsafe { N::Fields::read_links(columns, row, links) };
            }


            $(
                type $Output<'a> = N::$Output<'a>;

                #[inline(always)]
                unsafe fn $getter<'a>(columns: Self::Columns, at: usize) -> Self::$Output<'a> {
                    // SAFETY: the columns are the fields' own, so the caller has their rows and borrows.
                    N::$getter(unsafe { N::Fields::$getter(columns, at) })
                }
            )*

            #[inline(always)]
            fn state<'w>(storage: &'w Storage, ids: &mut Ids<'w>) -> Self::State<'w> {
                N::Fields::state(storage, ids)
            }

            #[inline(always)]
            fn matches(state: Self::State<'_>, at: Location) -> bool {
                N::Fields::matches(state, at)
            }

            #[inline(always)]
            unsafe fn columns(state: Self::State<'_>, table: TableId, rows: &Range<usize>, open: Open) -> Self::Columns {
                // SAFETY: `TERM` is the fields' own, so the table matches them and the caller has their claims.
                unsafe { N::Fields::columns(state, table, rows, open) }
            }

            #[inline(always)]
            unsafe fn unaliased<'a>(columns: Self::Columns, len: usize) -> Self::Unaliased<'a> {
                // SAFETY: the columns are the fields' own, so the caller has the borrows on all `len` rows.
                unsafe { N::Fields::unaliased(columns, len) }
            }

            #[inline(always)]
            fn reopen(columns: Self::Columns, unaliased: Self::Unaliased<'_>) -> Self::Columns {
                N::Fields::reopen(columns, unaliased)
            }

            #[inline(always)]
            unsafe fn each(columns: Self::Columns, len: usize, visit: impl FnMut(&Self::Columns, usize)) {
                // SAFETY: the columns are the fields' own, so the caller has the borrows on all `len` rows.
                unsafe { N::Fields::each(columns, len, visit) }
            }
        }
    };
}
named_getters!(item -> Item, view -> View, slices -> Slices, slice_views -> SliceViews);

/// Fetches a struct that derives `QueryData`.
pub struct DerivedFetch<N>(PhantomData<fn(N) -> N>);

impl<N> Sealed for DerivedFetch<N> {}
impl<N: NamedFields<Fields: MayWrite>> MayWrite for DerivedFetch<N> {}

/// Defines each getter of `Option<F>` as that of `F`, where there are columns.
macro_rules! optional_getters {
    ($($getter:ident -> $Output:ident),*) => {$(
        type $Output<'a> = Option<F::$Output<'a>>;

        #[inline(always)]
        unsafe fn $getter<'a>(columns: Self::Columns, at: usize) -> Self::$Output<'a> {
            match columns {
                // SAFETY: there are columns only where the table matches `F`, whose borrows `TERM` includes.
                Some(columns) => Some(unsafe { F::$getter(columns, at) }),
                None => None,
            }
        }
    )*};
}

// SAFETY: it fetches what `F` does, in the tables that match `F`.
unsafe impl<F: Fetch> Fetch for Option<F> {
    const TERM: Term<'static> = Term::Optional(&F::TERM);
    type Writes = F::Writes;
    type State<'w> = F::State<'w>;
    type Columns = Option<F::Columns>;
    const NONE: Self::Columns = None;
    const SINGLE_LINKS: usize = F::SINGLE_LINKS;
    const FOLLOWS_LINKS: bool = F::FOLLOWS_LINKS;

    #[inline(always)]
    unsafe fn follow(state: &F::State<'_>, columns: &mut Self::Columns, row: usize, open: Open) -> bool {
        // SAFETY: there are columns only where the table matches `F`, whose claims `TERM` includes.
        if columns.as_mut().is_some_and(|inner| unsafe { !F::follow(state, inner, row, open) }) {
            *columns = None;
        }
        true
    }

    #[inline(always)]
    unsafe fn read_links(columns: Self::Columns, row: usize, links: &mut [u64]) {
        if let Some(columns) = columns {
            // SAFETY: the columns are those of the inner fetch, and nothing writes the row meanwhile.
            unsafe { F::read_links(columns, row, links) };
        } else {
            links[..F::SINGLE_LINKS].fill(0);
        }
    }

    optional_getters!(item -> Item, view -> View, slices -> Slices, slice_views -> SliceViews, unaliased -> Unaliased);

    #[inline(always)]
    fn state<'w>(storage: &'w Storage, ids: &mut Ids<'w>) -> F::State<'w> {
        F::state(storage, ids)
    }

    #[inline(always)]
    fn matches(_: F::State<'_>, _: Location) -> bool {
        true
    }

    #[inline(always)]
    unsafe fn columns(state: F::State<'_>, table: TableId, rows: &Range<usize>, open: Open) -> Self::Columns {
        if F::matches(state, Location { table, row: rows.start as u32 }) {
            // SAFETY: the table matches `F`, and the rows are in use.
            Some(unsafe { F::columns(state, table, rows, open) })
        } else {
            None
        }
    }

    #[inline(always)]
    fn reopen(columns: Self::Columns, unaliased: Self::Unaliased<'_>) -> Self::Columns {
        Some(F::reopen(columns?, unaliased?))
    }
}

impl<F> Sealed for Option<F> {}

// SAFETY: the fetch has the data's own type, without its lifetime.
unsafe impl<D: QueryData> QueryData for Option<D> {
    type Fetch = Option<D::Fetch>;
}
