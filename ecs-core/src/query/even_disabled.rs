//! Fetching components whether or not they are disabled: `EvenDisabled`, and a behaviour's siblings.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use super::data::MayWrite;
use super::fetch::{Fetch, Ids, Open, QueryData};
use crate::check::term::Term;
use crate::entity::location::{Location, TableId};
use crate::storage::store::Storage;
use crate::util::sealed::Sealed;

/// Query data like `D` that matches disabled components too, as an [`OnRemove`](crate::OnRemove) observer needs to.
///
/// A query gives what `D` gives. As a system parameter, or a field of a derived struct, it is a value that dereferences
/// to that.
///
/// ```
/// # use ecs_core::prelude::*;
/// #[derive(Component)]
/// struct Lamp(u32);
///
/// let mut world = World::new();
/// let lamp = world.spawn(Lamp(60));
/// world.disable::<Lamp>(lamp)?;
/// assert!(world.query::<&Lamp>().is_empty());
/// assert_eq!(world.query::<EvenDisabled<&Lamp>>().get(lamp)?.0, 60);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct EvenDisabled<D>(D);

impl<D> EvenDisabled<D> {
    /// The data, to match or to keep.
    #[inline(always)]
    pub fn into_inner(self) -> D {
        self.0
    }
}

impl<D> From<D> for EvenDisabled<D> {
    #[inline(always)]
    fn from(data: D) -> Self {
        Self(data)
    }
}

impl<D> Deref for EvenDisabled<D> {
    type Target = D;

    #[inline(always)]
    fn deref(&self) -> &D {
        &self.0
    }
}

impl<D> DerefMut for EvenDisabled<D> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut D {
        &mut self.0
    }
}

// SAFETY: the fetch has the data's own type, without its lifetime.
unsafe impl<D: QueryData> QueryData for EvenDisabled<D> {
    type Fetch = IgnoreDisabled<D::Fetch, true>;
}

/// Fetches `F`, disabled or not. Unless it `NARROWS` the query, it asks nothing of the entity, and something else must
/// ensure that it has the components.
pub struct IgnoreDisabled<F, const NARROWS: bool>(PhantomData<fn(F) -> F>);

impl<F, const NARROWS: bool> Sealed for IgnoreDisabled<F, NARROWS> {}
impl<F: MayWrite, const NARROWS: bool> MayWrite for IgnoreDisabled<F, NARROWS> {}

macro_rules! same_getters {
    ($($getter:ident -> $Output:ident),*) => {$(
        type $Output<'a> = F::$Output<'a>;

        #[inline(always)]
        unsafe fn $getter<'a>(columns: F::Columns, at: usize) -> Self::$Output<'a> {
            // SAFETY: `TERM` borrows what `F` does, so the caller has the borrows of `F` on these rows.
            unsafe { F::$getter(columns, at) }
        }
    )*};
}

// SAFETY: it borrows what `F` does, on any row. Either `TERM` asks for the table to have it, or `columns` checks that.
unsafe impl<F: Fetch, const NARROWS: bool> Fetch for IgnoreDisabled<F, NARROWS> {
    const TERM: Term<'static> = if NARROWS { Term::EvenDisabled(&F::TERM) } else { Term::Optional(&F::TERM) };
    type Writes = F::Writes;
    type State<'w> = F::State<'w>;
    type Columns = F::Columns;
    const NONE: Self::Columns = F::NONE;
    const SINGLE_LINKS: usize = F::SINGLE_LINKS;
    const FOLLOWS_LINKS: bool = F::FOLLOWS_LINKS;

    #[inline(always)]
    unsafe fn follow(state: &F::State<'_>, columns: &mut F::Columns, row: usize, open: Open) -> bool {
        // SAFETY: the state and the columns are those of `F`, whose claims `TERM` includes.
        unsafe { F::follow(state, columns, row, open) }
    }

    #[inline(always)]
    unsafe fn read_links(columns: Self::Columns, row: usize, links: &mut [u64]) {
        // SAFETY: the columns are those of the inner fetch, and nothing writes the row meanwhile.
        unsafe { F::read_links(columns, row, links) };
    }

    same_getters!(item -> Item, view -> View, slices -> Slices, slice_views -> SliceViews, unaliased -> Unaliased);

    #[inline(always)]
    fn state<'w>(storage: &'w Storage, ids: &mut Ids<'w>) -> F::State<'w> {
        let heeded = std::mem::replace(&mut ids.heed_disabled, false);
        let state = F::state(storage, ids);
        ids.heed_disabled = heeded;
        state
    }

    #[inline(always)]
    fn matches(state: F::State<'_>, at: Location) -> bool {
        !NARROWS || F::matches(state, at)
    }

    #[inline(always)]
    unsafe fn columns(state: F::State<'_>, table: TableId, rows: &Range<usize>, open: Open) -> F::Columns {
        let has_all = NARROWS || F::matches(state, Location { table, row: rows.start as u32 });
        assert!(has_all, "a behaviour takes a generic component that it does not require; add it to `#[required]`");
        // SAFETY: the table matches, and the rows are in use.
        unsafe { F::columns(state, table, rows, open) }
    }

    #[inline(always)]
    fn reopen(columns: F::Columns, unaliased: F::Unaliased<'_>) -> F::Columns {
        F::reopen(columns, unaliased)
    }
}
