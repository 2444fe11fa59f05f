//! The tables that a query matches, kept from one use to the next.
//!
//! A plan is *current* if it has seen every table of its storage. New tables are only appended, so refreshing a plan
//! looks at just those. If tables have been swapped out, as by a restore, the storage's `layout_version` has changed,
//! and the plan starts again.

use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use super::row_tests::RowTests;
use super::traits::TraitColumns;
use crate::check::term::Term;
use crate::component::info::ComponentId;
use crate::entity::id::Entity;
use crate::entity::location::TableId;
use crate::storage::store::{ColumnStarts, Storage};

/// What one query matches in one storage.
#[derive(Clone)]
pub struct QueryPlan {
    /// The components that are fetched, in order.
    pub(super) ids: Box<[ComponentId]>,
    /// The tables that match, oldest first.
    pub(super) tables: Vec<TableId>,
    /// For every table that it has seen, whether it matches.
    pub(super) matches: Vec<bool>,
    /// The tests that remain for the rows of a matching table.
    pub(super) rows: RowTests,
    /// For each link that is followed, in order, the plan of the entities that it leads to.
    pub(super) hops: Vec<QueryPlan>,
    /// If this is such a plan, for a `Nearest`, what its long climbs have found.
    pub(super) climbs: Climbs,
    /// For each trait whose implementors are fetched, in order.
    pub(super) traits: Vec<TraitColumns>,
    /// The storage's `layout_version` when the plan saw those tables.
    layout_version: u64,
}

impl QueryPlan {
    pub(crate) fn new(term: &Term<'_>) -> Self {
        let (mut ids, mut hops, mut traits) = (Vec::new(), Vec::new(), Vec::new());
        term.for_each_leaf(&mut |leaf| match *leaf {
            Term::Borrow(named, _) | Term::Peek(named) => ids.push(named.id()),
            Term::Follow(hop) => {
                ids.push(hop.link.holder.id());
                hops.push(Self::new(hop.target));
            }
            Term::Implements(all, mode) => traits.push(TraitColumns::new(all(), mode)),
            _ => {}
        });
        Self {
            hops,
            climbs: Climbs::default(),
            traits,
            ids: ids.into(),
            tables: Vec::new(),
            matches: Vec::new(),
            rows: RowTests::new(term),
            layout_version: 0,
        }
    }

    pub(super) fn forget_climbs(&self) {
        for hop in &self.hops {
            hop.climbs.clear();
            hop.forget_climbs();
        }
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
    pub(super) fn is_current(&self, storage: &Storage) -> bool {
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
            self.traits.iter_mut().for_each(TraitColumns::clear);
        }
        self.hops.iter_mut().for_each(|hop| hop.refresh(storage));
        for table in (self.matches.len()..storage.tables().len()).map(TableId::new) {
            let matches = self.rows.admit(storage, table);
            self.matches.push(matches);
            self.traits.iter_mut().for_each(|columns| columns.add_table(storage, table));
            if matches {
                self.tables.push(table);
            }
        }
    }
}

/// By entity, the first that may match among it and its ancestors.
#[derive(Default)]
pub(super) struct Climbs(Mutex<HashMap<Entity, Option<Entity>>>);

impl Climbs {
    pub(super) fn lock(&self) -> MutexGuard<'_, HashMap<Entity, Option<Entity>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn clear(&self) {
        *self.lock() = HashMap::default();
    }
}

impl Clone for Climbs {
    fn clone(&self) -> Self {
        Self::default()
    }
}
