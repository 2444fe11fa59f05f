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
use super::fetch::{Fetch, Open, QueryData, open_row};
use super::filter::QueryFilter;
use super::finder::Finder;
use super::iter::{ChunkCursor, Chunks, ChunksMut, Iter, IterMut, QueryCursor, shared_item};
use super::plan::QueryPlan;
use super::plan_cache::{PlanCache, QueryType};
use super::run_loop::run_loop;
use super::source::QuerySource;
use super::spans::{Spans, SplitSpans};
use crate::check::term::{Need, Term};
use crate::entity::id::Entity;
use crate::entity::location::Location;
use crate::error::kinds::Error;
use crate::storage::metadata::Tick;
use crate::storage::store::{ColumnStarts, Storage};
use crate::util::names::shorten;
use crate::util::workers::Workers;

const fn check_has_chunks<F: Fetch>() {
    assert!(
        !F::FOLLOWS_LINKS,
        "data that follows a link has no chunks, since the targets are not neighbours; use `iter`"
    );
    assert!(!F::TERM.names_a_trait(), "a trait's components have no chunks, since their types differ; use `iter`");
}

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
    pub(super) finder: Finder<'w>,
    /// Where `filtered` finds the plan of the narrower query.
    plans: &'w PlanCache,
    /// The fetch that the plan is for. Subtyping can change `D`, and with it what that fetches.
    fetch: TypeId,
    /// Here so that a loop of lookups keeps them in registers.
    starts: [ColumnStarts<'w>; 2],
    /// The threads of its system. With none, the query has the world to itself.
    pub(super) system: Option<&'w Workers>,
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
        plan.begin_use::<D::Fetch>();
        let (finder, starts) = (Finder::new(source, plan, since), plan.first_starts(source.storage));
        Self { finder, plans, fetch: TypeId::of::<D::Fetch>(), starts, system, types: PhantomData }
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
            let plan =
                self.plans.get(self.finder.source.storage, QueryType::of::<D::Fetch, F::And<G>>(), type_name::<Self>());
            Query::new(self.finder.source, self.plans, plan, self.finder.since, self.system)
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
    pub(super) fn state(&self) -> <D::Fetch as Fetch>::State<'w> {
        self.assert_is_not_coerced();
        // SAFETY: the plan is that of `D`.
        unsafe { self.finder.plan.state_from::<D::Fetch>(self.finder.source, self.finder.since, Some(self.starts)) }
    }

    #[inline(always)]
    pub(super) fn spans(&self) -> Spans<'w> {
        // SAFETY: the plan is current, and a borrow of `self` means that no row is lent mutably.
        unsafe { Spans::new(self.finder.source, self.finder.plan, self.finder.since) }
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
        const { check_has_chunks::<D::Fetch>() };
        Chunks(ChunkCursor::new(self.iter().0), PhantomData)
    }

    /// Iterates runs of neighbouring entities as plain slices. None is empty. Data that follows a link, or is a trait's,
    /// has no slices.
    #[inline]
    pub fn chunks_mut(&mut self) -> ChunksMut<'_, D> {
        const { check_has_chunks::<D::Fetch>() };
        ChunksMut(ChunkCursor::new(self.iter_mut().0))
    }

    /// Calls `visit` for each entity, in the same vectorised loop that a `#[system]` gets.
    #[inline]
    pub fn for_each<'a>(&'a mut self, mut visit: impl FnMut(Item<'a, D>)) {
        let (this, spans) = (&*self, &mut self.spans());
        // SAFETY: `&mut self` has the borrows for `'a`, and each row is visited once.
        unsafe {
            run_loop::<D::Fetch, _, false, false>(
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
                run_loop::<D::Fetch, _, false, false>(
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
        self.iter().count()
    }

    /// Whether no entity matches.
    pub fn is_empty(&self) -> bool {
        if const { D::Fetch::FOLLOWS_LINKS } { self.iter().next().is_none() } else { self.spans().next().is_none() }
    }

    /// Whether `entity` is alive and matches.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.open(entity, Open::Read).is_ok()
    }

    /// Opens an entity's row as a span of one, if it matches. The caller has lent none of the query's rows that could be
    /// this one, or lends them only to read.
    #[inline(always)]
    pub(super) fn open(&self, entity: Entity, open: Open) -> Result<<D::Fetch as Fetch>::Columns, Error> {
        // SAFETY: the finder gives a living entity's row in a table that matches, and the query has the claims there.
        let columns = self.finder.locate(entity).and_then(|at| unsafe { open_row::<D::Fetch>(self.state(), at, open) });
        columns.ok_or_else(|| mismatch(self.finder.source.storage, entity, type_name::<Self>()))
    }

    /// Calls `visit` for each entity that matches, in order, with the columns from which to take it at row 0.
    #[inline(always)]
    pub(super) fn for_each_row(&self, open: Open, mut visit: impl FnMut(Location, <D::Fetch as Fetch>::Columns)) {
        let state = self.state();
        for span in self.spans().for_loop() {
            for row in span.matching_rows() {
                let at = Location { table: span.table, row: row as u32 };
                // SAFETY: the span's rows match and are in use, and a borrow of `self` means that none is lent mutably.
                if let Some(columns) = unsafe { open_row::<D::Fetch>(state, at, open) } {
                    visit(at, columns);
                }
            }
        }
    }

    /// The data of one entity, without changing anything.
    ///
    /// # Errors
    /// If it is dead or does not match.
    #[inline(always)]
    pub fn get(&self, entity: Entity) -> Result<SharedItem<'w, '_, D>, Error> {
        // SAFETY: while `self` is shared nothing writes, and read-only data never does.
        Ok(unsafe { shared_item::<D>(self.open(entity, Open::Read)?, 0) })
    }

    /// The data of one entity.
    ///
    /// # Errors
    /// If it is dead or does not match.
    #[inline(always)]
    pub fn get_mut(&mut self, entity: Entity) -> Result<Item<'_, D>, Error> {
        // SAFETY: `&mut self` has the borrows.
        Ok(unsafe { D::Fetch::item(self.open(entity, Open::Write)?, 0) })
    }

    /// The data of several entities at once.
    ///
    /// # Errors
    /// If one is dead, does not match, or is given twice.
    pub fn get_many_mut<const N: usize>(&mut self, entities: [Entity; N]) -> Result<[Item<'_, D>; N], Error> {
        // All are found before any is opened for writing. A search may bring a family up to date, which would use up the
        // note of a write that is yet to be made.
        let mut places = [None; N];
        for (index, &entity) in entities.iter().enumerate() {
            self.open(entity, Open::Read)?;
            if entities[..index].contains(&entity) {
                return Err(Error::RepeatedEntity { entity });
            }
            places[index] = self.finder.source.storage.locate(entity);
        }
        // SAFETY: each row has just been found to match, and the query has the claims there.
        let rows = places.map(|at| at.and_then(|at| unsafe { open_row::<D::Fetch>(self.state(), at, Open::Write) }));
        // SAFETY: `&mut self` has the borrows, and distinct entities have distinct rows.
        Ok(rows.map(|columns| unsafe { D::Fetch::item(columns.expect("it has just been found"), 0) }))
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
        let storage = self.finder.source.storage;
        let entities = self.spans().flat_map(|span| {
            let entities = storage.table(span.table).entities();
            span.matching_rows().map(|row| entities[row])
        });
        let mut entities = entities.filter(|&entity| !D::Fetch::FOLLOWS_LINKS || self.contains(entity));
        match (entities.next(), entities.next()) {
            (Some(only), None) => Ok(only),
            _ => Err(Error::NotSingle { query: type_name::<Self>(), count: self.count() }),
        }
    }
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
