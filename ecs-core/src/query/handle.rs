//! `Query`: the right to borrow some data from the entities that match.
//!
//! A `Query<'w, D, F>` holds the borrows of `D` on its entities for `'w`. Its methods only pass
//! them on, under the usual rules for `&self` and `&mut self`.
#![allow(unsafe_code)]

use std::any::{TypeId, type_name};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::access::Access;
use super::constraints::Constraints;
use super::data::{Item, SharedItem};
use super::fetch::{Fetch, Open, QueryData};
use super::filter::QueryFilter;
use super::iter::{ChunkCursor, Chunks, ChunksMut, Iter, IterMut, QueryCursor, shared_item};
use super::plan::{PlanCache, QueryPlan, QueryType};
use super::row_filter::{RowFilter, Span};
use super::source::QuerySource;
use super::spans::{Spans, SplitSpans, run_loop};
use crate::check::term::{Need, Term};
use crate::entity::allocator::Locator;
use crate::entity::id::Entity;
use crate::entity::location::Location;
use crate::error::kinds::Error;
use crate::storage::metadata::Tick;
use crate::storage::store::{ColumnStarts, Storage};
use crate::util::names::shorten;
use crate::util::workers::Workers;

/// The entities that have the data `D` and pass the filter `F`.
///
/// Systems take one as a parameter; [`World::query`](crate::World::query) and
/// [`query_mut`](crate::World::query_mut) give one. Entities come in the same order in every run.
///
/// ```
/// # use ecs_core::prelude::*;
/// #[derive(Component)]
/// struct Health(u32);
/// #[derive(Component)]
/// struct Poisoned;
///
/// let mut world = World::new();
/// let victim = world.spawn((Health(10), Poisoned));
/// world.spawn(Health(10));
///
/// for health in world.query_mut::<&mut Health>().filtered::<With<Poisoned>>() {
///     health.0 -= 1;
/// }
/// assert_eq!(world.query::<&Health>().get(victim)?.0, 9);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias("Single", "SubWorld", "ReadStorage", "WriteStorage"))]
pub struct Query<'w, D, F = ()> {
    source: QuerySource<'w>,
    /// Where `filtered` finds the plan of the narrower query.
    plans: &'w PlanCache,
    plan: &'w QueryPlan,
    /// The fetch that the plan is for. Subtyping can change `D`, and with it what that fetches.
    fetch: TypeId,
    /// The plan's answer for each table, if that is the answer for its rows too, and otherwise empty.
    plain_matches: &'w [bool],
    /// What a lookup needs, here so that a loop of lookups keeps it in registers.
    slots: Locator<'w>,
    starts: [ColumnStarts<'w>; 2],
    /// What `Added` and `Changed` compare with.
    since: Tick,
    /// The threads of its system. With none, the query has the world to itself.
    system: Option<&'w Workers>,
    types: PhantomData<fn() -> (D, F)>,
}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// # Safety
    /// `plan` is that of `D` and `F`, and is current for the storage. `plans` has been used with no other storage. `D`
    /// does not alias itself, and its borrows on the entities that match are the caller's for `'w`.
    #[inline(always)]
    pub(crate) unsafe fn new(
        source: QuerySource<'w>,
        plans: &'w PlanCache,
        plan: &'w QueryPlan,
        since: Tick,
        system: Option<&'w Workers>,
    ) -> Self {
        let plain_matches = if plan.all_rows_pass(source.storage) { &plan.matches[..] } else { &[] };
        let (slots, starts) = (source.storage.slots(), plan.first_starts(source.storage));
        let fetch = TypeId::of::<D::Fetch>();
        Self { source, plans, plan, fetch, plain_matches, slots, starts, since, system, types: PhantomData }
    }

    /// A query that belongs to no system.
    ///
    /// # Panics
    /// If `D` borrows a component twice, once mutably.
    ///
    /// # Safety
    /// `plans` has been used with no other storage. For `'w`, nobody else writes, or borrows what `D` writes.
    #[inline]
    pub(crate) unsafe fn outside_system(source: QuerySource<'w>, plans: &'w PlanCache, since: Tick) -> Self {
        // SAFETY: the cache is the storage's own. It gives a current plan, and panics if `D` aliases itself.
        unsafe {
            let plan = plans.get(source.storage, QueryType::of::<D::Fetch, F>(), type_name::<Self>());
            Self::new(source, plans, plan, since, None)
        }
    }

    /// Narrows the query to the entities that also pass `G`.
    ///
    /// # Panics
    /// In a system, if `G` reads components, as `Changed` and most `In`s do. The schedule must know of
    /// those, so they belong in the parameter's type.
    #[track_caller]
    pub fn filtered<G: QueryFilter>(self) -> Query<'w, D, F::And<G>> {
        self.assert_is_not_coerced();
        let reads =
            || !Access::of(&Need::Query(const { &G::TERM }), &Arc::new(Constraints::of(&Term::ALWAYS))).is_empty();
        if self.system.is_some() && reads() {
            panic!("put `{}` in the type of the system's query, not in `filtered`", shorten(type_name::<G>()));
        }
        // SAFETY: `new` was promised that the cache is the storage's own. The narrower query has the same data on fewer
        // entities, and reads nothing more unless it has the world to itself.
        unsafe {
            let plan = self.plans.get(self.source.storage, QueryType::of::<D::Fetch, F::And<G>>(), type_name::<Self>());
            Query::new(self.source, self.plans, plan, self.since, self.system)
        }
    }

    /// The same query for a shorter time, to pass to a function that takes one by value.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Query<'_, D, F> {
        Query { ..*self }
    }

    #[inline(always)]
    fn assert_is_not_coerced(&self) {
        assert!(self.fetch == TypeId::of::<D::Fetch>(), "a query cannot be coerced to other component types");
    }

    #[inline(always)]
    fn state(&self) -> <D::Fetch as Fetch>::State<'w> {
        self.assert_is_not_coerced();
        // SAFETY: the plan is that of `D`.
        unsafe { self.plan.state_from::<D::Fetch>(self.source.storage, Some(self.starts)) }
    }

    #[inline(always)]
    fn spans(&self) -> Spans<'w> {
        // SAFETY: the plan is current, and a borrow of `self` means that no row is lent mutably.
        unsafe { Spans::new(self.source, self.plan, self.since) }
    }

    /// Iterates without changing anything: `&mut T` gives `&T`.
    #[inline]
    pub fn iter(&self) -> Iter<'w, '_, D> {
        // SAFETY: while `self` is shared nothing writes, and read-only data never does.
        Iter(unsafe { QueryCursor::new(self.state(), self.spans()) }, PhantomData)
    }

    /// Iterates, with mutable references where `D` has them.
    #[inline]
    pub fn iter_mut(&mut self) -> IterMut<'_, D> {
        self.reborrow().into_iter()
    }

    /// Iterates runs of neighbouring entities as plain slices, without changing anything.
    #[inline]
    pub fn chunks(&self) -> Chunks<'w, '_, D> {
        Chunks(ChunkCursor::new(self.iter().0), PhantomData)
    }

    /// Iterates runs of neighbouring entities as plain slices. None is empty.
    #[inline]
    pub fn chunks_mut(&mut self) -> ChunksMut<'_, D> {
        ChunksMut(ChunkCursor::new(self.iter_mut().0))
    }

    /// Calls `visit` for each entity, in the same vectorised loop that a `#[system]` gets.
    #[inline]
    pub fn for_each<'a>(&'a mut self, mut visit: impl FnMut(Item<'a, D>)) {
        let (this, spans) = (&*self, &mut self.spans());
        // SAFETY: `&mut self` has the borrows for `'a`, and each row is visited once.
        unsafe {
            run_loop::<D::Fetch, _, false>(
                #[inline(always)]
                move || (this.state(), spans.for_loop()),
                #[inline(always)]
                move |columns, row, _| visit(D::Fetch::item(*columns, row)),
            );
        }
    }

    /// [`for_each`](Self::for_each), on several threads if there is enough work to pay for them.
    pub fn par_for_each<'a>(&'a mut self, visit: impl Fn(Item<'a, D>) + Sync) {
        let (this, pieces) = (&*self, SplitSpans::new(self.spans()));
        this.system.unwrap_or(Workers::global()).split(pieces.positions(), &|positions| {
            // SAFETY: `&mut self` has the borrows for `'a`, and the pieces share no row, so each is visited once.
            unsafe {
                run_loop::<D::Fetch, _, false>(
                    #[inline(always)]
                    || (this.state(), pieces.within(positions)),
                    #[inline(always)]
                    |columns, row, _| visit(D::Fetch::item(*columns, row)),
                );
            }
        });
    }

    /// How many entities match.
    pub fn count(&self) -> usize {
        self.spans().rows()
    }

    /// Whether no entity matches.
    pub fn is_empty(&self) -> bool {
        self.spans().next().is_none()
    }

    /// Whether `entity` is alive and matches.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.locate(entity).is_some()
    }

    #[inline(always)]
    fn locate(&self, entity: Entity) -> Option<Location> {
        if let Some((at, true)) = self.slots.locate_in(entity, self.plain_matches) {
            return Some(at);
        }
        let (source, plan, since) = (self.source, self.plan, self.since);

        Location::find_cold(move || source.storage.locate(entity).filter(|&at| row_passes(source, plan, since, at)))
    }

    #[inline(always)]
    fn find(&self, entity: Entity) -> Result<Location, Error> {
        self.locate(entity).ok_or_else(|| mismatch(self.source.storage, entity, type_name::<Self>()))
    }

    /// Opens a row as a span of one.
    ///
    /// # Safety
    /// `find` gave the location.
    #[inline(always)]
    unsafe fn open(&self, Location { table, row }: Location, open: Open) -> <D::Fetch as Fetch>::Columns {
        // SAFETY: the table matches, and a living entity's row is in use.
        unsafe { D::Fetch::columns(self.state(), table, &(row as usize..row as usize + 1), open) }
    }

    /// The data of one entity, without changing anything.
    ///
    /// # Errors
    /// If it is dead or does not match.
    #[inline(always)]
    pub fn get(&self, entity: Entity) -> Result<SharedItem<'w, '_, D>, Error> {
        // SAFETY: while `self` is shared nothing writes, and read-only data never does.
        Ok(unsafe { shared_item::<D>(self.open(self.find(entity)?, Open::Read), 0) })
    }

    /// The data of one entity.
    ///
    /// # Errors
    /// If it is dead or does not match.
    #[inline(always)]
    pub fn get_mut(&mut self, entity: Entity) -> Result<Item<'_, D>, Error> {
        // SAFETY: `&mut self` has the borrows.
        Ok(unsafe { D::Fetch::item(self.open(self.find(entity)?, Open::Write), 0) })
    }

    /// The data of several entities at once.
    ///
    /// # Errors
    /// If one is dead, does not match, or is given twice.
    pub fn get_many_mut<const N: usize>(&mut self, entities: [Entity; N]) -> Result<[Item<'_, D>; N], Error> {
        let mut rows = [None; N];
        for (index, &entity) in entities.iter().enumerate() {
            rows[index] = Some(self.find(entity)?);
            if entities[..index].contains(&entity) {
                return Err(Error::RepeatedEntity { entity });
            }
        }
        // SAFETY: `&mut self` has the borrows, and distinct entities have distinct rows.
        Ok(rows.map(|row| unsafe { D::Fetch::item(self.open(row.expect("each was found"), Open::Write), 0) }))
    }

    /// The data of the only entity that matches, without changing anything.
    ///
    /// # Errors
    /// If none matches, or several do.
    pub fn single(&self) -> Result<SharedItem<'w, '_, D>, Error> {
        self.get(self.only_entity()?)
    }

    /// The data of the only entity that matches.
    ///
    /// # Errors
    /// If none matches, or several do.
    pub fn single_mut(&mut self) -> Result<Item<'_, D>, Error> {
        self.get_mut(self.only_entity()?)
    }

    fn only_entity(&self) -> Result<Entity, Error> {
        let mut spans = self.spans();
        match (spans.next(), spans.next()) {
            (Some(Span { table, rows, .. }), None) if rows.len() == 1 => {
                Ok(self.source.storage.table(table).entities()[rows.start])
            }
            _ => Err(Error::NotSingle { query: type_name::<Self>(), count: self.count() }),
        }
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

/// Allocates nothing, since `get(..).ok()` is a common way to test an entity.
#[inline(always)]
fn mismatch(storage: &Storage, entity: Entity, query: &'static str) -> Error {
    match storage.locate(entity) {
        Some(_) => Error::QueryMismatch { entity, query },
        None => Error::DeadEntity { entity },
    }
}

impl<'w, D: QueryData, F: QueryFilter> IntoIterator for Query<'w, D, F> {
    type Item = Item<'w, D>;
    type IntoIter = IterMut<'w, D>;

    #[inline]
    fn into_iter(self) -> IterMut<'w, D> {
        // SAFETY: the query is given up, and with it its borrows for `'w`.
        IterMut(unsafe { QueryCursor::new(self.state(), self.spans()) })
    }
}

impl<'w, 'a, D: QueryData, F: QueryFilter> IntoIterator for &'a Query<'w, D, F> {
    type Item = SharedItem<'w, 'a, D>;
    type IntoIter = Iter<'w, 'a, D>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, D: QueryData, F: QueryFilter> IntoIterator for &'a mut Query<'_, D, F> {
    type Item = Item<'a, D>;
    type IntoIter = IterMut<'a, D>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<D, F> fmt::Debug for Query<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&shorten(type_name::<Self>()))
    }
}
