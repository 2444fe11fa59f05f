//! Fetching a behaviour's siblings, which it sees even while they are disabled.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;

use super::data::Sealed;
use super::fetch::{Fetch, Ids};
use crate::identity::allocator::{Location, TableId};
use crate::identity::checks::term::{Mode, Term};
use crate::storage::tables::Storage;

/// Fetches `F`, disabled or not, and asks nothing of the entity: something else must ensure that it
/// has the components.
pub struct Regardless<F>(PhantomData<fn(F) -> F>);

impl<F> Sealed for Regardless<F> {}

macro_rules! same_getters {
    ($($getter:ident -> $Output:ident),*) => {$(
        type $Output<'a> = F::$Output<'a>;

        #[inline(always)]
        unsafe fn $getter<'a>(columns: F::Columns, at: usize) -> Self::$Output<'a> {
            // SAFETY: the same contract.
            unsafe { F::$getter(columns, at) }
        }
    )*};
}

// SAFETY: it borrows what `F` does, on any row, and `columns` checks that the table has it.
unsafe impl<F: Fetch> Fetch for Regardless<F> {
    const TERM: Term<'static> = Term::Optional(&F::TERM);
    type Writes = F::Writes;
    type State<'w> = F::State<'w>;
    type Columns = F::Columns;
    const NONE: Self::Columns = F::NONE;
    same_getters!(item -> Item, view -> View, slices -> Slices, slice_views -> SliceViews, unaliased -> Unaliased);

    #[inline(always)]
    fn state<'w>(storage: &'w Storage, ids: &mut Ids<'w>) -> F::State<'w> {
        let heeded = std::mem::replace(&mut ids.heed_disabled, false);
        let state = F::state(storage, ids);
        ids.heed_disabled = heeded;
        state
    }

    #[inline(always)]
    fn matches(_: F::State<'_>, _: Location) -> bool {
        true
    }

    #[inline(always)]
    unsafe fn columns(state: F::State<'_>, table: TableId, rows: &Range<usize>, mode: Mode) -> F::Columns {
        let has_all = F::matches(state, Location { table, row: rows.start as u32 });
        assert!(has_all, "a behaviour takes a generic component that it does not require; add it to `#[required]`");
        // SAFETY: the table matches, and the rows are in use.
        unsafe { F::columns(state, table, rows, mode) }
    }

    #[inline(always)]
    fn reopen(columns: F::Columns, unaliased: F::Unaliased<'_>) -> F::Columns {
        F::reopen(columns, unaliased)
    }
}
