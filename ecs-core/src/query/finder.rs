//! Finds whether one entity matches a plan, and where it is.

use super::plan::QueryPlan;
use super::row_filter::RowFilter;
use super::source::QuerySource;
use crate::entity::id::Entity;
use crate::entity::location::Location;
use crate::entity::slot::Locator;
use crate::storage::metadata::Tick;

/// A current plan, with what a lookup needs, so that a loop of lookups keeps that in registers.
#[derive(Clone, Copy)]
pub struct Finder<'w> {
    pub(super) source: QuerySource<'w>,
    pub(super) plan: &'w QueryPlan,
    /// What `Added` and `Changed` compare with.
    pub(super) since: Tick,
    /// The plan's answer for each table, if that is the answer for its rows too, and otherwise empty.
    plain_matches: &'w [bool],
    locator: Locator<'w>,
}

impl<'w> Finder<'w> {
    #[inline(always)]
    pub(super) fn new(source: QuerySource<'w>, plan: &'w QueryPlan, since: Tick) -> Self {
        let plain_matches = if plan.all_rows_pass(source.storage) { &plan.matches[..] } else { &[] };
        Self { source, plan, since, plain_matches, locator: source.storage.locator() }
    }

    /// Where the entity is, if it is alive and passes the plan's tests. Its links are not followed.
    #[inline(always)]
    pub(super) fn locate(&self, entity: Entity) -> Option<Location> {
        if let Some((at, true)) = self.locator.locate_in(entity, self.plain_matches) {
            return Some(at);
        }
        let (source, plan, since) = (self.source, self.plan, self.since);
        Location::find_cold(move || source.storage.locate(entity).filter(|&at| row_passes(source, plan, since, at)))
    }
}

fn row_passes(source: QuerySource<'_>, plan: &QueryPlan, since: Tick, at: Location) -> bool {
    if !plan.matches[at.table.index()] {
        return false;
    }
    if plan.rows.only_enabled && !source.storage.table(at.table).has_disabled() {
        return true;
    }
    plan.rows.catch_up_families(source);
    RowFilter { tests: &plan.rows, source, since }.passes(at)
}
