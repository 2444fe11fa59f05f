//! `Query`: the right to borrow some data from the entities that match.
//!
//! A `Query<'w, D, F>` holds the borrows of `D` on its entities for `'w`. Its methods only pass
//! them on, under the usual rules for `&self` and `&mut self`.
#![allow(unsafe_code)]

use std::any::{TypeId, type_name};
use std::fmt;
use std::marker::PhantomData;

use super::data::{Item, QueryData, SharedItem};
use super::fetch::Fetch;
use super::filter::QueryFilter;
use super::iter::{Chunks, ChunksMut, Cursor, Iter, IterMut, shared_item};
use super::plan::{Plan, QueryType};
use super::rows::Judge;
use super::stretches::{Pieces, Stretches, run_loop};
use crate::base::names::shorten;
use crate::base::workers::Workers;
use crate::identity::allocator::{Location, Slots};
use crate::identity::checks::term::{Mode, Need, Term};
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::storage::marks::Tick;
use crate::storage::tables::{ColumnStarts, Storage};
use crate::view::access::Access;
use crate::view::shape::Shape;
use crate::view::viewed::Viewed;
use std::sync::Arc;

impl Viewed {
    /// # Safety
    /// The borrows of `D` are the caller's for as long as it borrows `self`.
    unsafe fn query_unchecked<D: QueryData>(&self) -> Query<'_, D> {
        let plan = self.plan(QueryType::of::<D::Fetch, ()>(), type_name::<Query<'_, D>>());
        // SAFETY: the plan is current and free of flaws, and the caller has the borrows.
        unsafe { Query::new(self, plan, None) }
    }

    pub(crate) fn query<D: super::data::ReadOnlyData>(&self) -> Query<'_, D> {
        // SAFETY: `D` only reads, and whoever writes through a shared `Viewed` rules out readers.
        unsafe { self.query_unchecked() }
    }

    pub(crate) fn query_mut<D: QueryData>(&mut self) -> Query<'_, D> {
        // SAFETY: `&mut self` rules out other borrows.
        unsafe { self.query_unchecked() }
    }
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
pub struct Query<'w, D, F = ()> {
    viewed: &'w Viewed,
    plan: &'w Plan,
    /// The fetch that the plan is for. Subtyping can change `D`, and with it what that fetches.
    fetch: TypeId,
    /// The plan's answer for each table, if that is the answer for its rows too, and otherwise empty.
    plain_matches: &'w [bool],
    /// What a lookup needs, here so that a loop of lookups keeps it in registers.
    slots: Slots<'w>,
    starts: [ColumnStarts<'w>; 2],
    /// A system's threads, and when it last ran. Without them, the query has the world to itself.
    system: Option<(&'w Workers, Tick)>,
    types: PhantomData<fn() -> (D, F)>,
}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// # Safety
    /// `plan` is that of `D` and `F`, and is current for `viewed`. `D` does not alias itself, and
    /// its borrows on the entities that match are the caller's for `'w`.
    #[inline(always)]
    pub(crate) unsafe fn new(viewed: &'w Viewed, plan: &'w Plan, system: Option<(&'w Workers, Tick)>) -> Self {
        let plain_matches = if plan.all_rows_pass(&viewed.storage) { &plan.matches[..] } else { &[] };
        let (slots, starts) = (viewed.storage.slots(), plan.first_starts(&viewed.storage));
        Self { viewed, plan, fetch: TypeId::of::<D::Fetch>(), plain_matches, slots, starts, system, types: PhantomData }
    }

    /// Narrows the query to the entities that also pass `G`.
    ///
    /// # Panics
    /// In a system, if `G` reads components, as `Changed` and most `In`s do. The schedule must know of
    /// those, so they belong in the parameter's type.
    #[track_caller]
    pub fn filtered<G: QueryFilter>(self) -> Query<'w, D, F::And<G>> {
        self.assert_is_not_coerced();
        let reads = || !Access::of(&Need::Query(const { &G::TERM }), &Arc::new(Shape::of(&Term::ALWAYS))).is_empty();
        if self.system.is_some() && reads() {
            panic!("put `{}` in the type of the system's query, not in `filtered`", shorten(type_name::<G>()));
        }
        let plan = self.viewed.plan(QueryType::of::<D::Fetch, F::And<G>>(), type_name::<Self>());
        // SAFETY: it has the same data on fewer entities, and reads no more unless it has the world.
        unsafe { Query::new(self.viewed, plan, self.system) }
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
        unsafe { self.plan.state_from::<D::Fetch>(&self.viewed.storage, Some(self.starts)) }
    }

    #[inline(always)]
    fn stretches(&self) -> Stretches<'w> {
        // SAFETY: the plan is current, and a borrow of `self` means that no row is lent mutably.
        unsafe { Stretches::new(self.viewed, self.plan, self.since()) }
    }

    #[inline(always)]
    fn since(&self) -> Tick {
        self.system.map_or(self.viewed.last_update, |(_, since)| since)
    }

    /// Iterates without changing anything: `&mut T` gives `&T`.
    #[inline]
    pub fn iter(&self) -> Iter<'w, '_, D> {
        // SAFETY: while `self` is shared nothing writes, and read-only data never does.
        Iter(unsafe { Cursor::new(self.state(), self.stretches()) }, PhantomData)
    }

    /// Iterates, with mutable references where `D` has them.
    #[inline]
    pub fn iter_mut(&mut self) -> IterMut<'_, D> {
        self.reborrow().into_iter()
    }

    /// Iterates runs of neighbouring entities as plain slices, without changing anything.
    #[inline]
    pub fn chunks(&self) -> Chunks<'w, '_, D> {
        Chunks(self.iter().0, PhantomData)
    }

    /// Iterates runs of neighbouring entities as plain slices. None is empty.
    #[inline]
    pub fn chunks_mut(&mut self) -> ChunksMut<'_, D> {
        ChunksMut(self.iter_mut().0)
    }

    /// Calls `visit` for each entity, in the same vectorised loop that a `#[system]` gets.
    #[inline]
    pub fn for_each<'a>(&'a mut self, mut visit: impl FnMut(Item<'a, D>)) {
        let (this, stretches) = (&*self, &mut self.stretches());
        // SAFETY: `&mut self` has the borrows for `'a`, and each row is visited once.
        unsafe {
            run_loop::<D::Fetch, _>(
                #[inline(always)]
                move || (this.state(), stretches.feed()),
                #[inline(always)]
                move |columns, row, _| visit(D::Fetch::item(*columns, row)),
            );
        }
    }

    /// [`for_each`](Self::for_each), on several threads if there is enough work to pay for them.
    pub fn par_for_each<'a>(&'a mut self, visit: impl Fn(Item<'a, D>) + Sync) {
        let (this, pieces) = (&*self, Pieces::new(self.stretches()));
        this.system.map_or(Workers::global(), |(workers, _)| workers).split(pieces.rows(), &|positions| {
            // SAFETY: as in `for_each`, since the pieces share no row.
            unsafe {
                run_loop::<D::Fetch, _>(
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
        self.stretches().rows()
    }

    /// Whether no entity matches.
    pub fn is_empty(&self) -> bool {
        self.stretches().next().is_none()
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
        let (viewed, plan, since) = (self.viewed, self.plan, self.since());
        Location::seldom(move || viewed.storage.locate(entity).filter(|&at| row_passes(viewed, plan, since, at)))
    }

    #[inline(always)]
    fn find(&self, entity: Entity) -> Result<Location, Error> {
        self.locate(entity).ok_or_else(|| mismatch(&self.viewed.storage, entity, type_name::<Self>()))
    }

    /// Opens a row as a stretch of one.
    ///
    /// # Safety
    /// `find` gave the location.
    #[inline(always)]
    unsafe fn open(&self, Location { table, row }: Location, mode: Mode) -> <D::Fetch as Fetch>::Columns {
        // SAFETY: the table matches, and a living entity's row is in use.
        unsafe { D::Fetch::columns(self.state(), table, &(row as usize..row as usize + 1), mode) }
    }

    /// The data of one entity, without changing anything.
    ///
    /// # Errors
    /// If it is dead or does not match.
    #[inline(always)]
    pub fn get(&self, entity: Entity) -> Result<SharedItem<'w, '_, D>, Error> {
        // SAFETY: while `self` is shared nothing writes, and read-only data never does.
        Ok(unsafe { shared_item::<D>(self.open(self.find(entity)?, Mode::Read), 0) })
    }

    /// The data of one entity.
    ///
    /// # Errors
    /// If it is dead or does not match.
    #[inline(always)]
    pub fn get_mut(&mut self, entity: Entity) -> Result<Item<'_, D>, Error> {
        // SAFETY: `&mut self` has the borrows.
        Ok(unsafe { D::Fetch::item(self.open(self.find(entity)?, Mode::Write), 0) })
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
        Ok(rows.map(|row| unsafe { D::Fetch::item(self.open(row.expect("each was found"), Mode::Write), 0) }))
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
        let mut stretches = self.stretches();
        match (stretches.next(), stretches.next()) {
            (Some((table, rows)), None) if rows.len() == 1 => {
                Ok(self.viewed.storage.table(table).entities()[rows.start])
            }
            _ => Err(Error::NotSingle { query: type_name::<Self>(), count: self.count() }),
        }
    }
}

fn row_passes(viewed: &Viewed, plan: &Plan, since: Tick, at: Location) -> bool {
    if !plan.matches[at.table.index()] {
        return false;
    }
    if plan.rows.only_enabled && !viewed.storage.table(at.table).has_disabled() {
        return true;
    }
    plan.rows.settle(viewed);
    // SAFETY: only a borrowed `Query` calls this, so it has the claims and has lent nothing mutably.
    unsafe { Judge::new(&plan.rows, viewed, since) }.passes(at)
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
        IterMut(unsafe { Cursor::new(self.state(), self.stretches()) })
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
