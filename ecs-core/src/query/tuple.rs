//! Fetching several things at once, and the innermost loop of every system and `for_each`.
#![allow(unsafe_code)]

use std::ops::Range;

use super::data::MayWrite;
use super::fetch::{Fetch, Ids, Open, QueryData, ReadOnly, Writes};
use crate::check::term::Term;
use crate::entity::location::{Location, TableId};
use crate::storage::store::Storage;
use crate::util::sealed::Sealed;
use crate::util::tuples::for_each_tuple;

/// One plain loop: unrolling it by hand keeps the optimiser from using 256-bit vectors well.
#[inline(always)]
fn visit_rows<C>(columns: &C, len: usize, mut visit: impl FnMut(&C, usize)) {
    let mut row = 0;
    while row < len {
        visit(columns, row);
        row += 1;
    }
}

macro_rules! any_writes {
    () => { ReadOnly };
    ($First:ident $($Rest:ident)*) => { <$First::Writes as Writes>::Or<any_writes!($($Rest)*)> };
}

/// Defines a getter of a tuple as the tuple of its elements' getters.
macro_rules! tuple_getter {
    ($getter:ident -> $Output:ident: $($T:ident $t:ident),*) => {
        type $Output<'a> = ($($T::$Output<'a>,)*);

        #[inline(always)]
        unsafe fn $getter<'a>(($($t,)*): Self::Columns, at: usize) -> Self::$Output<'a> {
            // SAFETY: each element gets its own columns. `TERM` lists the borrows of all, which have been checked not
            // to overlap.
            unsafe { ($($T::$getter($t, at),)*) }
        }
    };
}

macro_rules! tuple_fetch {
    ($($T:ident $t:ident),*) => {
        impl<$($T),*> Sealed for ($($T,)*) {}

        // SAFETY: the fetch has the elements' own types.
        unsafe impl<$($T: QueryData),*> QueryData for ($($T,)*) {
            type Fetch = ($($T::Fetch,)*);
        }

        // SAFETY: everything goes through the elements from left to right.
        #[allow(unused_variables, unused_unsafe, non_snake_case, clippy::unused_unit)]
        unsafe impl<$($T: Fetch),*> Fetch for ($($T,)*) {
            const TERM: Term<'static> = Term::All(&[$($T::TERM),*]);
            type Writes = any_writes!($($T)*);
            type State<'w> = ($($T::State<'w>,)*);
            type Columns = ($($T::Columns,)*);
            const NONE: Self::Columns = ($($T::NONE,)*);
            const SINGLE_LINKS: usize = 0 $(+ $T::SINGLE_LINKS)*;
            const FOLLOWS_LINKS: bool = false $(|| $T::FOLLOWS_LINKS)*;

            #[inline(always)]
            unsafe fn follow(($($T,)*): &Self::State<'_>, ($($t,)*): &mut Self::Columns, row: usize, open: Open) -> bool {
                // SAFETY: each element gets its own state and columns, and `TERM` lists the claims of all.
                unsafe { true $(&& $T::follow($T, $t, row, open))* }
            }

            #[inline(always)]
            unsafe fn read_links(($($t,)*): Self::Columns, row: usize, links: &mut [u64]) {
                $(
                    let (own, links) = links.split_at_mut($T::SINGLE_LINKS);
                    // SAFETY: these are the element's own columns, and nothing writes the row meanwhile.
                    unsafe { $T::read_links($t, row, own) };
                )*
            }
            tuple_getter!(item -> Item: $($T $t),*);
            tuple_getter!(view -> View: $($T $t),*);
            tuple_getter!(slices -> Slices: $($T $t),*);
            tuple_getter!(slice_views -> SliceViews: $($T $t),*);
            tuple_getter!(unaliased -> Unaliased: $($T $t),*);

            #[inline(always)]
            fn state<'w>(storage: &'w Storage, ids: &mut Ids<'w>) -> Self::State<'w> {
                ($($T::state(storage, ids),)*)
            }

            #[inline(always)]
            fn matches(($($t,)*): Self::State<'_>, at: Location) -> bool {
                true $(&& $T::matches($t, at))*
            }

            #[inline(always)]
            unsafe fn columns(($($t,)*): Self::State<'_>, table: TableId, rows: &Range<usize>, open: Open) -> Self::Columns {
                // SAFETY: `TERM` asks for every element, so the table matches each, and the caller has each one's
                // claims.
                unsafe { ($($T::columns($t, table, rows, open),)*) }
            }

            #[inline(always)]
            fn reopen(($($T,)*): Self::Columns, ($($t,)*): Self::Unaliased<'_>) -> Self::Columns {
                ($($T::reopen($T, $t),)*)
            }

            #[inline(always)]
            unsafe fn each(($($t,)*): Self::Columns, len: usize, visit: impl FnMut(&Self::Columns, usize)) {
                // Only a reference that is an argument of its own is marked as having no alias.
                #[inline(always)]
                #[allow(clippy::too_many_arguments)]
                fn over_slices<$($T: Fetch),*>(
                    $($t: $T::Unaliased<'_>,)*
                    ($($T,)*): ($($T::Columns,)*),
                    len: usize,
                    visit: impl FnMut(&($($T::Columns,)*), usize),
                ) {
                    visit_rows(&($($T::reopen($T, $t),)*), len, visit);
                }
                // Called through a pointer so that LLVM inlines it, which keeps those metadata, and
                // not rustc, which drops them.
                let over_slices: fn($($T::Unaliased<'_>,)* _, usize, _) = over_slices::<$($T),*>;
                // SAFETY: all `len` rows are the caller's, and the elements' borrows have been checked not to overlap.
                unsafe { over_slices($($T::unaliased($t, len),)* ($($t,)*), len, visit) }
            }
        }
    };
}
for_each_tuple!(tuple_fetch);

macro_rules! tuple_mutable {
    ($($T:ident $t:ident),*) => {
        impl<$($T: MayWrite),*> MayWrite for ($($T,)*) {}
    };
}
for_each_tuple!(tuple_mutable);
