//! The definition of a family.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::value_filter::ValueFilter;
use crate::component::bundle::{Bundle, Unpack};
use crate::component::info::{ComponentId, ComponentInfo};
use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::storage::store::Storage;
use crate::util::panics::Panics;
use crate::util::words::{retain_bits, word_of_range};

type List = Vec<&'static ComponentInfo>;

/// The two methods of a [`ValueFilter`], without its type.
#[derive(Clone)]
struct ErasedFilter {
    passes: Arc<TestEntity>,
    retain: Arc<RetainRows>,
}

type RetainRows = dyn Fn(&Storage, TableId, usize, &mut [u64]) + Send + Sync;
type TestEntity = dyn Fn(&Storage, Entity, Location) -> bool + Send + Sync;

/// Says which entities belong to a family. The calls combine in any order, and an empty matcher
/// matches every entity. None matches an entity that is [disabled](crate::World::disable_entity).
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
    /// More lists like `any`, which only text can give. The entity needs one of each.
    pub(super) further_any: Vec<List>,
    none: List,
    /// The components whose values the filters read.
    pub(crate) reads: List,
    /// Those of them that a filter takes as `&T`, and so fails without.
    needs: List,
    filters: Vec<ErasedFilter>,
}

impl Matcher {
    /// A matcher that matches every entity.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn listing(all: List, any: List, none: List) -> Self {
        Self { all, any, none, ..Self::default() }
    }

    /// The entity must have one of `components`, or with `is_negated`, none.
    pub(super) fn add_term(&mut self, components: List, is_negated: bool) {
        if is_negated {
            self.none.extend(components);
        } else if components.len() == 1 {
            self.all.extend(components);
        } else if self.any.is_empty() {
            self.any = components;
        } else {
            self.further_any.push(components);
        }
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
            if needed {
                self.needs.push(info);
            }
            if !self.reads.contains(&info) {
                self.reads.push(info);
            }
        }
        let for_entities = Arc::new(filter);
        let for_rows = for_entities.clone();
        self.filters.push(ErasedFilter {
            passes: Arc::new(move |storage, entity, at| for_entities.passes(storage, entity, at)),
            retain: Arc::new(move |storage, table, first_word, words| {
                for_rows.retain(storage, table, first_word, words)
            }),
        });
        self
    }

    /// The components of `all`, `any` and `none`, and those that the filters read.
    pub(super) fn lists(&self) -> [&[&'static ComponentInfo]; 4] {
        [&self.all, &self.any, &self.none, &self.reads]
    }

    pub(super) fn filter_count(&self) -> usize {
        self.filters.len()
    }

    /// The components on which the answer depends.
    pub(crate) fn components(&self) -> impl Iterator<Item = &'static ComponentInfo> {
        self.lists().into_iter().flatten().chain(self.further_any.iter().flatten()).copied()
    }

    /// `any`, which must not be empty, and the lists like it.
    #[inline(always)]
    fn alternatives(&self) -> impl Iterator<Item = &List> {
        std::iter::once(&self.any).chain(&self.further_any)
    }

    #[inline(always)]
    fn accepts(&self, has: impl Fn(&&ComponentInfo) -> bool, is_enabled: impl Fn(&&ComponentInfo) -> bool) -> bool {
        let counts = |info| has(info) && is_enabled(info);
        self.all.iter().all(counts)
            && (self.any.is_empty() || self.alternatives().all(|any| any.iter().any(counts)))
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
        !storage.metadata.is_disabled(ComponentId::WHOLE_ENTITY, at)
            && self.accepts(
                |info| storage.table_has(at.table, info.id()),
                |info| !storage.metadata.is_disabled(info.id(), at),
            )
    }

    #[inline(always)]
    fn passes_filters(&self, storage: &Storage, entity: Entity, at: Location) -> bool {
        self.filters.iter().all(|filter| (filter.passes)(storage, entity, at))
    }

    /// Clears the bits of the rows that do not match. `words` stand for rows of the table, from word number
    /// `first_word` on. This runs user code, but on no row whose bit is clear.
    pub(super) fn retain(&self, storage: &Storage, table: TableId, first_word: usize, words: &mut [u64]) {
        if !self.admits(storage, table) {
            return words.fill(0);
        }
        if storage.table(table).has_disabled() {
            storage.metadata.disabled(ComponentId::WHOLE_ENTITY, table).clear_in(first_word, words);
            let enabled = |info: &&ComponentInfo, word| {
                if storage.table_has(table, info.id()) {
                    !storage.metadata.disabled(info.id(), table).word(word)
                } else {
                    0
                }
            };
            for (bits, word) in words.iter_mut().zip(first_word..) {
                *bits = self.all.iter().fold(*bits, |bits, info| bits & enabled(info, word));
                if !self.any.is_empty() {
                    for any in self.alternatives() {
                        *bits &= any.iter().fold(0, |bits, info| bits | enabled(info, word));
                    }
                }
            }
        }
        for filter in &self.filters {
            (filter.retain)(storage, table, first_word, words);
        }
    }

    /// Tests `rows` a batch at a time, and gives `found` the number of each batch's first word, and the rows that
    /// match. A row whose filter panics counts as failing.
    pub(super) fn test_rows(
        &self,
        storage: &Storage,
        table: TableId,
        rows: Range<usize>,
        panics: &mut Panics,
        mut found: impl FnMut(usize, &mut [u64]),
    ) {
        const BATCH: usize = 128;
        let end_word = rows.end.div_ceil(64);
        for first_word in (rows.start / 64..end_word).step_by(BATCH) {
            let words = &mut [u64::MAX; BATCH][..BATCH.min(end_word - first_word)];
            for edge in [0, words.len() - 1] {
                words[edge] = word_of_range(&rows, first_word + edge);
            }
            if panics.catch(|| self.retain(storage, table, first_word, words)).is_none() {
                // Again, a row at a time, to find which it was.
                for (bits, word) in words.iter_mut().zip(first_word..) {
                    *bits = retain_bits(word_of_range(&rows, word), |bit| {
                        let (entity, row) =
                            (storage.table(table).entities()[word * 64 + bit], (word * 64 + bit) as u32);
                        panics.catch(|| self.test(storage, entity, Location { table, row })) == Some(true)
                    });
                }
            }
            found(first_word, words);
        }
    }

    /// The tables that it admits, each with all its rows.
    pub(super) fn candidates<'a>(&'a self, storage: &'a Storage) -> impl Iterator<Item = (TableId, Range<usize>)> {
        let tables = (0..storage.tables().len()).map(TableId::new).filter(|&table| self.admits(storage, table));
        tables.map(|table| (table, 0..storage.table(table).len()))
    }
}

/// Tests many single entities, which are mostly of a few tables.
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

    /// Whether the entity, which is at `at`, matches. This runs user code.
    #[inline(always)]
    pub(super) fn is_member(&mut self, entity: Entity, at: Location) -> bool {
        (self.admitted == Some(at.table) || self.passes_lists(at))
            && self.matcher.passes_filters(self.storage, entity, at)
    }

    #[inline(never)]
    fn passes_lists(&mut self, at: Location) -> bool {
        let passes = self.matcher.passes_lists(self.storage, at);
        self.admitted = (passes && !self.storage.table(at.table).has_disabled()).then_some(at.table);
        passes
    }
}

impl fmt::Debug for Matcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Matcher");
        fields.field("all", &self.all).field("any", &self.any).field("none", &self.none).field("reads", &self.reads);
        for any in &self.further_any {
            fields.field("any", any);
        }
        fields.field("filters", &self.filters.len()).finish()
    }
}
