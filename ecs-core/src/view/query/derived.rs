//! What `#[derive(QueryData)]` plugs into: a tuple's fetch, with names put on its results.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;

use super::data::{MayWrite, Sealed};
use super::fetch::{Fetch, Ids};
use crate::identity::allocator::{Location, TableId};
use crate::identity::checks::term::{Mode, Term};
use crate::storage::tables::Storage;

macro_rules! named_getters {
    ($($getter:ident -> $Output:ident),*) => {
        /// Turns each kind of result of a fetch into a struct.
        pub trait Naming: 'static {
            /// The fetch of the struct's fields.
            type Fields: Fetch;
            $(
                /// The struct for the fetch's type of this name.
                type $Output<'a>;
                /// Moves the values into it.
                fn $getter<'a>(fields: <Self::Fields as Fetch>::$Output<'a>) -> Self::$Output<'a>;
            )*
        }

        // SAFETY: it fetches what the fields do. `Naming` is safe code, given only what they give.
        unsafe impl<N: Naming> Fetch for Derived<N> {
            const TERM: Term<'static> = N::Fields::TERM;
            type Writes = <N::Fields as Fetch>::Writes;
            type State<'w> = <N::Fields as Fetch>::State<'w>;
            type Columns = <N::Fields as Fetch>::Columns;
            type Unaliased<'a> = <N::Fields as Fetch>::Unaliased<'a>;
            const NONE: Self::Columns = N::Fields::NONE;

            $(
                type $Output<'a> = N::$Output<'a>;

                #[inline(always)]
                unsafe fn $getter<'a>(columns: Self::Columns, at: usize) -> Self::$Output<'a> {
                    // SAFETY: the same contract.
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
            unsafe fn columns(state: Self::State<'_>, table: TableId, rows: &Range<usize>, mode: Mode) -> Self::Columns {
                // SAFETY: the same contract.
                unsafe { N::Fields::columns(state, table, rows, mode) }
            }

            #[inline(always)]
            unsafe fn unaliased<'a>(columns: Self::Columns, len: usize) -> Self::Unaliased<'a> {
                // SAFETY: the same contract.
                unsafe { N::Fields::unaliased(columns, len) }
            }

            #[inline(always)]
            fn reopen(columns: Self::Columns, unaliased: Self::Unaliased<'_>) -> Self::Columns {
                N::Fields::reopen(columns, unaliased)
            }

            #[inline(always)]
            unsafe fn each(columns: Self::Columns, len: usize, visit: impl FnMut(&Self::Columns, usize)) {
                // SAFETY: the same contract.
                unsafe { N::Fields::each(columns, len, visit) }
            }
        }
    };
}
named_getters!(item -> Item, view -> View, slices -> Slices, slice_views -> SliceViews);

/// Fetches a struct that derives `QueryData`.
pub struct Derived<N>(PhantomData<fn(N) -> N>);

impl<N> Sealed for Derived<N> {}
impl<N: Naming<Fields: MayWrite>> MayWrite for Derived<N> {}
