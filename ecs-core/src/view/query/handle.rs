//! `Query`: the right to borrow some data from the entities that match.
//!
//! A `Query<'w, D, F>` holds the borrows of `D` on its entities for `'w`. Its methods only pass
//! them on, under the usual rules for `&self` and `&mut self`.
#![allow(unsafe_code)]

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

use super::data::{Item, QueryData, SharedItem};
use super::fetch::Fetch;
use super::filter::QueryFilter;
use super::iter::{Chunks, ChunksMut, Cursor, Iter, IterMut, shared_item};
use super::plan::{Plan, Plans, QueryType};
use super::stretches::{Stretches, run_loop};
use crate::base::names::shorten;
use crate::base::workers::Workers;
use crate::identity::allocator::Location;
use crate::identity::checks::term::Mode;
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::storage::tables::Storage;

/// Storage, with the plans that belong to it.
#[derive(Default)]
pub(crate) struct Viewed {
    pub(crate) storage: Storage,
    plans: Plans,
}

impl Viewed {
    fn plan<D: QueryData, F: QueryFilter>(&self) -> &Plan {
        // SAFETY: `plans` is private, and this is its only use. Nothing replaces `storage` alone.
        unsafe { self.plans.get(&self.storage, QueryType::of::<D::Fetch, F>(), type_name::<Query<'_, D, F>>()) }
    }

    /// # Safety
    /// The borrows of `D` are the caller's for as long as it borrows `self`.
    unsafe fn query_unchecked<D: QueryData>(&self) -> Query<'_, D> {
        // SAFETY: the plan is current and free of flaws, and the caller has the borrows.
        unsafe { Query::new(self, self.plan::<D, ()>(), Workers::global()) }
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
    /// The component ids come from here and not from `D`, which subtyping can change.
    plan: &'w Plan,
    workers: &'w Workers,
    types: PhantomData<fn() -> (D, F)>,
}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// # Safety
    /// `plan` is that of `D` and `F`, and is current for `viewed`. `D` does not alias itself, and
    /// its borrows on the entities that match are the caller's for `'w`.
    #[inline(always)]
    pub(crate) unsafe fn new(viewed: &'w Viewed, plan: &'w Plan, workers: &'w Workers) -> Self {
        Self { viewed, plan, workers, types: PhantomData }
    }

    /// Narrows the query to the entities that also pass `G`.
    pub fn filtered<G: QueryFilter>(self) -> Query<'w, D, F::And<G>> {
        assert!(self.plan.query == QueryType::of::<D::Fetch, F>().id, "a coerced query cannot be filtered");
        // SAFETY: it has the same data, on fewer entities.
        unsafe { Query::new(self.viewed, self.viewed.plan::<D, F::And<G>>(), self.workers) }
    }

    /// The same query for a shorter time, to pass to a function that takes one by value.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Query<'_, D, F> {
        Query { ..*self }
    }

    #[inline(always)]
    fn state(&self) -> <D::Fetch as Fetch>::State<'w> {
        self.plan.state::<D::Fetch>(&self.viewed.storage)
    }

    #[inline(always)]
    fn stretches(&self) -> Stretches<'w> {
        Stretches::new(&self.viewed.storage, self.plan)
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
        // SAFETY: `&mut self` has the borrows for `'a`, and each row is visited once.
        unsafe {
            run_loop::<D::Fetch>(
                self.state(),
                self.stretches(),
                #[inline(always)]
                move |columns, row, _| visit(D::Fetch::item(columns, row)),
            );
        }
    }

    /// [`for_each`](Self::for_each), on several threads if there is enough work to pay for them.
    pub fn par_for_each<'a>(&'a mut self, visit: impl Fn(Item<'a, D>) + Sync) {
        let this = &*self;
        this.workers.split(this.count(), &|positions| {
            // SAFETY: as in `for_each`, since the pieces share no row.
            unsafe {
                run_loop::<D::Fetch>(
                    this.state(),
                    this.stretches().within(positions),
                    #[inline(always)]
                    |columns, row, _| visit(D::Fetch::item(columns, row)),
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
        let location = self.viewed.storage.locate(entity)?;
        // SAFETY: a current plan has an entry for every table.
        unsafe { *self.plan.matches.get_unchecked(location.table.index()) }.then_some(location)
    }

    /// Opens the entity's row as a stretch of one.
    #[inline(always)]
    fn open(&self, entity: Entity, mode: Mode) -> Result<<D::Fetch as Fetch>::Columns, Error> {
        let state = self.state();
        let Some(Location { table, row }) = self.locate(entity) else {
            return Err(mismatch(&self.viewed.storage, entity, type_name::<Self>()));
        };
        // SAFETY: the table matches, and a living entity's row is in use.
        Ok(unsafe { D::Fetch::columns(state, table, &(row as usize..row as usize + 1), mode) })
    }

    /// The data of one entity, without changing anything.
    ///
    /// # Errors
    /// If it is dead or does not match.
    #[inline]
    pub fn get(&self, entity: Entity) -> Result<SharedItem<'w, '_, D>, Error> {
        // SAFETY: while `self` is shared nothing writes, and read-only data never does.
        Ok(unsafe { shared_item::<D>(self.open(entity, Mode::Read)?, 0) })
    }

    /// The data of one entity.
    ///
    /// # Errors
    /// If it is dead or does not match.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Result<Item<'_, D>, Error> {
        // SAFETY: `&mut self` has the borrows.
        Ok(unsafe { D::Fetch::item(self.open(entity, Mode::Write)?, 0) })
    }

    /// The data of several entities at once.
    ///
    /// # Errors
    /// If one is dead, does not match, or is given twice.
    pub fn get_many_mut<const N: usize>(&mut self, entities: [Entity; N]) -> Result<[Item<'_, D>; N], Error> {
        for (index, &entity) in entities.iter().enumerate() {
            self.open(entity, Mode::Read)?;
            if entities[..index].contains(&entity) {
                return Err(Error::RepeatedEntity { entity });
            }
        }
        let open = |entity| self.open(entity, Mode::Write).expect("each was checked above");
        // SAFETY: `&mut self` has the borrows, and distinct entities have distinct rows.
        Ok(entities.map(|entity| unsafe { D::Fetch::item(open(entity), 0) }))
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
