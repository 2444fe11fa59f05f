//! The definition of a family.

use std::fmt;
use std::sync::Arc;

use super::value_filter::ValueFilter;
use crate::component::bundle::{Bundle, Unpack};
use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::storage::store::Storage;

type List = Vec<&'static ComponentInfo>;
type Test = dyn Fn(&Storage, Entity, Location) -> bool + Send + Sync;

/// Says which entities belong to a family. The calls combine in any order, and an empty matcher
/// matches every entity.
///
/// ```
/// # use ecs_core::prelude::*;
/// # #[derive(Component)] struct Health(i32);
/// # #[derive(Component)] struct Soldier;
/// # #[derive(Component)] struct Alien;
/// # #[derive(Component)] struct Wreck;
/// let dying = Matcher::new().any::<(Soldier, Alien)>().none::<Wreck>().filter(|health: &Health| health.0 <= 0);
///
/// let mut world = World::new();
/// let grunt = world.spawn((Soldier, Health(0)));
/// assert!(dying.matches(&world, grunt));
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Matcher {
    all: List,
    any: List,
    none: List,
    /// The components whose values the filters read.
    pub(crate) reads: List,
    /// Those of them that a filter finds, or fails without.
    needs: List,
    filters: Vec<Arc<Test>>,
}

impl Matcher {
    /// A matcher that matches every entity.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn listing(all: List, any: List, none: List) -> Self {
        Self { all, any, none, ..Self::default() }
    }

    /// The entity must have each of these, enabled.
    pub fn all<B: Bundle>(mut self) -> Self {
        B::list(&mut self.all);
        self
    }

    /// The entity must have, enabled, at least one of the components of all the `any` calls.
    pub fn any<B: Bundle>(mut self) -> Self {
        B::list(&mut self.any);
        self
    }

    /// The entity must have none of these, not even disabled.
    pub fn none<B: Bundle>(mut self) -> Self {
        B::list(&mut self.none);
        self
    }

    /// The entity must have the components that `filter` takes as `&T`, and pass it.
    ///
    /// It must be a pure function of its parameters, since it is asked again only when they may have
    /// changed. If it panics, the entity counts as failing, and the panic reaches whoever asked.
    pub fn filter<Params, F: ValueFilter<Params>>(mut self, filter: F) -> Self {
        for &(named, needed) in F::READS.iter().flatten() {
            let info = (named.info)();
            self.needs.extend(needed.then_some(info));
            self.reads.extend(Some(info).filter(|info| !self.reads.contains(info)));
        }
        self.filters.push(Arc::new(move |storage, entity, at| filter.passes(storage, entity, at)));
        self
    }

    /// The components on which the answer depends.
    pub(crate) fn components(&self) -> impl Iterator<Item = &'static ComponentInfo> {
        [&self.all, &self.any, &self.none, &self.reads].into_iter().flatten().copied()
    }

    #[inline(always)]
    fn accepts(&self, has: impl Fn(&&ComponentInfo) -> bool, is_enabled: impl Fn(&&ComponentInfo) -> bool) -> bool {
        let counts = |info| has(info) && is_enabled(info);
        self.all.iter().all(counts)
            && (self.any.is_empty() || self.any.iter().any(counts))
            && !self.none.iter().any(&has)
    }

    /// Whether an entity of this table can match.
    pub(crate) fn admits(&self, storage: &Storage, table: TableId) -> bool {
        let has = |info: &&ComponentInfo| storage.table_has(table, info.id());
        self.needs.iter().all(has) && self.accepts(has, |_| true)
    }

    /// Whether the entity, which is at `at`, matches. This runs user code.
    #[inline(always)]
    pub(crate) fn test(&self, storage: &Storage, entity: Entity, at: Location) -> bool {
        self.passes_lists(storage, at) && self.passes_filters(storage, entity, at)
    }

    #[inline(always)]
    fn passes_lists(&self, storage: &Storage, at: Location) -> bool {
        self.accepts(|info| storage.table_has(at.table, info.id()), |info| !storage.metadata.is_disabled(info.id(), at))
    }

    #[inline(always)]
    fn passes_filters(&self, storage: &Storage, entity: Entity, at: Location) -> bool {
        self.filters.iter().all(|filter| filter(storage, entity, at))
    }

    /// Every entity that matches, in the order of the tables.
    pub(crate) fn scan(&self, storage: &Storage, mut found: impl FnMut(Entity)) {
        self.for_each_candidate(storage, |entity, at| {
            if self.test(storage, entity, at) {
                found(entity);
            }
        });
    }

    /// Every entity of the tables that it admits.
    #[inline]
    pub(super) fn for_each_candidate(&self, storage: &Storage, mut visit: impl FnMut(Entity, Location)) {
        for table in (0..storage.tables().len()).map(TableId::new).filter(|&table| self.admits(storage, table)) {
            for (&entity, row) in storage.table(table).entities().iter().zip(0..) {
                visit(entity, Location { table, row });
            }
        }
    }
}

/// Tests many entities, which are mostly of a few tables.
pub(super) struct MemberTest<'a> {
    matcher: &'a Matcher,
    storage: &'a Storage,
    /// The last table in which only the filters were left to ask.
    admitted: Option<TableId>,
}

impl<'a> MemberTest<'a> {
    pub(super) fn new(matcher: &'a Matcher, storage: &'a Storage) -> Self {
        Self { matcher, storage, admitted: None }
    }

    /// Whether the slot has an entity that matches. This runs user code.
    #[inline(always)]
    pub(super) fn is_member(&mut self, slot: u32) -> bool {
        self.storage.occupant(slot).is_some_and(|(entity, at)| {
            (self.admitted == Some(at.table) || self.passes_lists(at))
                && self.matcher.passes_filters(self.storage, entity, at)
        })
    }

    #[inline(never)]
    fn passes_lists(&mut self, at: Location) -> bool {
        let passes = self.matcher.passes_lists(self.storage, at);
        self.admitted = (passes && !self.storage.table(at.table).has_disabled()).then_some(at.table);
        passes
    }
}

// Saves know a run-time family by this text, so it must not change.
impl fmt::Debug for Matcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Matcher");
        fields.field("all", &self.all).field("any", &self.any).field("none", &self.none).field("reads", &self.reads);
        fields.field("filters", &self.filters.len()).finish()
    }
}
