//! The tables that a query matches, kept from one use to the next.
//!
//! A plan is *current* if it has seen every table of its storage. New tables are only appended, so refreshing a plan
//! looks at just those. If tables have been swapped out, as by a restore, the storage's `layout_version` has changed,
//! and the plan starts again.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::sync::{Arc, PoisonError, RwLock};

use foldhash::HashMap;

use super::access::flaw_in;
use super::fetch::{Fetch, Ids};
use super::filter::QueryFilter;
use super::row_filter::RowTests;
use crate::check::term::Term;
use crate::component::info::ComponentId;
use crate::entity::location::TableId;
use crate::storage::store::{ColumnStarts, Storage};
use crate::util::names::shorten;

/// A fetch and a filter, without their types.
#[derive(Clone, Copy)]
pub(crate) struct QueryType {
    pub(crate) id: TypeId,
    pub(crate) term: &'static Term<'static>,
}

impl QueryType {
    pub(crate) const fn of<D: Fetch, F: QueryFilter>() -> Self {
        Self { id: TypeId::of::<(D, F)>(), term: const { &Term::All(&[D::TERM, F::TERM]) } }
    }
}

/// What one query matches in one storage.
#[derive(Clone)]
pub struct QueryPlan {
    /// The components that are fetched, in order.
    ids: Box<[ComponentId]>,
    /// The tables that match, oldest first.
    pub(super) tables: Vec<TableId>,
    /// For every table that it has seen, whether it matches.
    pub(super) matches: Vec<bool>,
    /// The tests that remain for the rows of a matching table.
    pub(super) rows: RowTests,
    /// The storage's `layout_version` when the plan saw those tables.
    layout_version: u64,
}

impl QueryPlan {
    pub(crate) fn new(query: QueryType) -> Self {
        let mut ids = Vec::new();
        query.term.for_each_leaf(&mut |leaf| {
            if let Term::Borrow(named, _) | Term::Peek(named) = leaf {
                ids.push(named.id());
            }
        });
        Self {
            ids: ids.into(),
            tables: Vec::new(),
            matches: Vec::new(),
            rows: RowTests::new(query.term),
            layout_version: 0,
        }
    }

    /// Looks up the columns that `D` fetches.
    ///
    /// # Safety
    /// `D` fetches the components that this plan was made for, in the same order.
    #[inline(always)]
    pub(crate) unsafe fn state<'w, D: Fetch>(&'w self, storage: &'w Storage) -> D::State<'w> {
        // SAFETY: `D` fetches this plan's components, as this function requires, and no columns are passed.
        unsafe { self.state_from::<D>(storage, None) }
    }

    /// [`state`](Self::state), for a caller that may have looked up the first two components already.
    ///
    /// # Safety
    /// `D` fetches the components that this plan was made for, in the same order. `first` is `None`, or what
    /// [`first_starts`](Self::first_starts) gives for this plan and `storage`.
    #[inline(always)]
    pub(super) unsafe fn state_from<'w, D: Fetch>(
        &'w self,
        storage: &'w Storage,
        first: Option<[ColumnStarts<'w>; 2]>,
    ) -> D::State<'w> {
        let known = if let Some([first, second]) = first { (Some(first), Some(second)) } else { (None, None) };
        D::state(storage, &mut Ids { rest: self.ids.iter(), known, heed_disabled: true })
    }

    /// The columns of the first two components that are fetched.
    #[inline(always)]
    pub(super) fn first_starts<'w>(&self, storage: &'w Storage) -> [ColumnStarts<'w>; 2] {
        let starts = |index: usize| self.ids.get(index).map_or(ColumnStarts::NONE, |&id| storage.starts(id));
        [starts(0), starts(1)]
    }

    /// Whether every row of the table matches, whatever is disabled.
    pub(crate) fn admits_any_row_of(&self, table: TableId) -> bool {
        self.matches[table.index()] && self.rows.asks_nothing()
    }

    /// Whether every row of every matching table matches, so that no row need be tested.
    #[inline(always)]
    pub(super) fn all_rows_pass(&self, storage: &Storage) -> bool {
        self.rows.only_enabled && !storage.metadata.any_disabled()
    }

    #[inline]
    fn is_current(&self, storage: &Storage) -> bool {
        self.matches.len() == storage.tables().len() && self.layout_version == storage.layout_version
    }

    /// Looks at the tables that are new since the last time.
    #[inline]
    pub(crate) fn refresh(&mut self, storage: &Storage) {
        if !self.is_current(storage) {
            self.catch_up(storage);
        }
    }

    #[cold]
    fn catch_up(&mut self, storage: &Storage) {
        if self.layout_version != storage.layout_version {
            self.layout_version = storage.layout_version;
            self.tables.clear();
            self.matches.clear();
        }
        for table in (self.matches.len()..storage.tables().len()).map(TableId::new) {
            let matches = self.rows.admit(storage, table);
            self.matches.push(matches);
            if matches {
                self.tables.push(table);
            }
        }
    }
}

/// The plans of the queries that belong to no system.
#[derive(Default)]
pub(crate) struct PlanCache(RwLock<HashMap<TypeId, Arc<QueryPlan>>>);

impl PlanCache {
    /// The current plan of `query`.
    ///
    /// # Panics
    /// If the query borrows a component twice, once mutably, or writes an immutable one. The message calls it `name`.
    ///
    /// # Safety
    /// Every call on one `PlanCache` passes the same storage.
    pub(crate) unsafe fn get<'w>(&'w self, storage: &'w Storage, query: QueryType, name: &str) -> &'w QueryPlan {
        let current = {
            let plans = self.0.read().unwrap_or_else(PoisonError::into_inner);
            plans.get(&query.id).filter(|plan| plan.is_current(storage)).map(Arc::as_ptr)
        };
        let plan = current.unwrap_or_else(|| self.update(storage, query, name));
        // SAFETY: the plan is behind an `Arc` that is never cloned or removed from the map, so it stays at this address
        // while `self` is borrowed. It is changed only while it is not current. It is current for `storage`, the only
        // one that this cache is used with, and stays so while that is borrowed.
        unsafe { &*plan }
    }

    #[cold]
    fn update(&self, storage: &Storage, query: QueryType, name: &str) -> *const QueryPlan {
        if let Some(flaw) = flaw_in(query.term) {
            panic!("`{}` {flaw}", shorten(name));
        }
        let mut plans = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let plan = plans.entry(query.id).or_insert_with(|| Arc::new(QueryPlan::new(query)));
        // Another thread may have refreshed it first and be reading it now, so a current plan must not be borrowed
        // mutably.
        if !plan.is_current(storage) {
            Arc::make_mut(plan).refresh(storage);
        }
        Arc::as_ptr(plan)
    }
}
