//! A world that other threads may be writing to, and the queries that borrow a whole one.
//!
//! Systems that run side by side share one [`WorldCell`]. Each has *claimed* some components and resources, and the
//! schedule runs no two whose claims conflict. The world's structure cannot change meanwhile, so the cell's safe
//! methods look only at that. Each method that reaches a value is `unsafe`, and names the claim that it needs.
#![allow(unsafe_code)]

use std::any::Any;
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;

use super::state::World;
use crate::component::info::{Component, Indexed};
use crate::component::resource::{Resource, ResourceInfo};
use crate::derived::family::members::MemberIter;
use crate::derived::family::named::{Family, FamilyType};
use crate::derived::groups::Group;
use crate::derived::links::walk::LinkReader;
use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::query::fetch::{QueryData, ReadOnlyData};
use crate::query::filter::QueryFilter;
use crate::query::handle::Query;
use crate::query::plan::QueryPlan;
use crate::query::source::QuerySource;
use crate::storage::metadata::Tick;
use crate::util::workers::Workers;

/// Stands for `&'w mut World`, shared out by claims. Having one gives no right to any value.
#[derive(Clone, Copy)]
pub struct WorldCell<'w>(NonNull<World>, PhantomData<&'w mut World>);

// SAFETY: `World` is `Send + Sync`, and the methods that could race are `unsafe`.
unsafe impl Send for WorldCell<'_> {}
// SAFETY: the cell is `Copy`, so sharing it allows nothing that sending it does not.
unsafe impl Sync for WorldCell<'_> {}

impl<'w> WorldCell<'w> {
    #[inline(always)]
    pub(crate) fn new(world: &'w mut World) -> Self {
        Self(NonNull::from(world), PhantomData)
    }

    /// Private, since a `&World` can read values that others are writing.
    #[inline(always)]
    fn world(self) -> &'w World {
        // SAFETY: `new` borrowed the world for `'w`. Only `whole_mut` makes a mutable reference, and its caller rules
        // out any other use of the cell meanwhile.
        unsafe { self.0.as_ref() }
    }

    /// Brings a plan up to the world's tables.
    #[inline(always)]
    pub(crate) fn refresh(self, plan: &mut QueryPlan) {
        plan.refresh(&self.world().storage);
    }

    /// See [`World::advance_tick`].
    #[inline]
    pub(crate) fn advance_tick(self) -> Tick {
        self.world().storage.metadata.advance()
    }

    /// Promises the next entity, which is pending until a command spawns it.
    #[inline]
    pub(crate) fn reserve(self) -> Entity {
        self.world().storage.reserve()
    }

    #[inline]
    pub(crate) fn locate(self, entity: Entity) -> Option<Location> {
        self.world().storage.locate(entity)
    }

    pub(crate) fn entity_at(self, table: TableId, row: usize) -> Entity {
        self.world().storage.table(table).entities()[row]
    }

    /// # Safety
    /// The caller may read everything for `'w`.
    #[inline(always)]
    pub(crate) unsafe fn whole(self) -> &'w World {
        self.world()
    }

    /// # Safety
    /// Nothing else uses the world, or any copy of this cell, while the result is in use.
    #[inline(always)]
    pub(crate) unsafe fn whole_mut(mut self) -> &'w mut World {
        // SAFETY: `new` borrowed the world mutably for `'w`, and the caller rules out other references.
        unsafe { self.0.as_mut() }
    }

    /// What a loop over a plan reads from.
    ///
    /// # Safety
    /// The caller reaches through it only what it has claimed.
    #[inline(always)]
    pub(crate) unsafe fn query_source(self) -> QuerySource<'w> {
        self.world().query_source()
    }

    /// A system's query.
    ///
    /// # Safety
    /// `plan` is that of `D` and `F`, and has just been refreshed. `D` does not alias itself, and the caller has
    /// claimed what the query borrows.
    #[inline(always)]
    pub(crate) unsafe fn query<D: QueryData, F: QueryFilter>(
        self,
        plan: &'w QueryPlan,
        since: Tick,
        workers: &'w Workers,
    ) -> Query<'w, D, F> {
        // SAFETY: the cache is this storage's own, and the caller vouches for the plan and the borrows.
        unsafe { Query::new(self.world().query_source(), &self.world().plans, plan, since, Some(workers)) }
    }

    /// # Safety
    /// The caller has claimed `R` for reading.
    #[inline(always)]
    pub(crate) unsafe fn resource<R: Resource>(self) -> Option<&'w R> {
        self.world().resource()
    }

    /// # Safety
    /// The caller has claimed `R` for writing, and has no other borrow of it.
    #[inline(always)]
    pub(crate) unsafe fn resource_mut<R: Resource>(self) -> Option<&'w mut R> {
        let world = self.world();
        let mut resource = world.resources.find()?;
        world.derived.resource_links.note_write::<R>(&world.storage);
        // SAFETY: the address is that of the resource, and the caller's claim rules out other borrows.
        Some(unsafe { resource.as_mut() })
    }

    /// When a tracked resource last changed, and the present tick. Only whoever has claimed `R` for writing may move it.
    #[inline]
    pub(crate) fn resource_stamp<R: Resource>(self) -> Option<(&'w AtomicU64, Tick)> {
        let world = self.world();
        Some((world.resources.stamp(ResourceInfo::index_of::<R>())?, world.storage.metadata.now()))
    }

    /// # Safety
    /// The caller reaches only the parts of it that it has claimed, or that no system writes.
    #[inline]
    pub(crate) unsafe fn attachment<T: Any>(self) -> Option<&'w T> {
        self.world().attachment()
    }

    /// See [`World::links`].
    ///
    /// # Safety
    /// The caller has claimed `C` for reading, on every entity.
    #[track_caller]
    #[inline]
    pub(crate) unsafe fn links<C: Component>(self, field: Option<&str>) -> Option<LinkReader<'w>> {
        self.world().links::<C>(field)
    }

    /// # Safety
    /// The caller has claimed what the family's filters read, on every entity.
    pub(crate) unsafe fn members<F: Family>(self) -> MemberIter<'w> {
        self.world().members::<F>()
    }

    /// # Safety
    /// As [`members`](Self::members).
    pub(crate) unsafe fn is_member<F: Family>(self, entity: Entity) -> bool {
        FamilyType::of::<F>().matcher.matches(self.world(), entity)
    }

    /// # Safety
    /// The caller has claimed `T` for reading, on every entity.
    #[inline]
    pub(crate) unsafe fn lookup<T: Indexed>(self, value: &T) -> Group<'w> {
        self.world().lookup(value)
    }
}

impl World {
    #[inline(always)]
    fn query_source(&self) -> QuerySource<'_> {
        QuerySource { storage: &self.storage, families: &self.derived.families }
    }

    #[inline]
    pub(super) fn borrow_shared<D: ReadOnlyData>(&self) -> Query<'_, D> {
        // SAFETY: the cache is this storage's own. `D` only reads, and nobody writes while there is a `&World` outside
        // this file.
        unsafe { Query::outside_system(self.query_source(), &self.plans, self.last_update) }
    }

    #[inline]
    pub(super) fn borrow_exclusively<D: QueryData>(&mut self) -> Query<'_, D> {
        // SAFETY: the cache is this storage's own, and `&mut self` rules out other borrows.
        unsafe { Query::outside_system(self.query_source(), &self.plans, self.last_update) }
    }
}
