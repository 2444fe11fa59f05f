//! The calls that change which entities exist and which components they have.
//!
//! Each one plans first, which checks the rules and is the only step that can refuse. Commands and
//! deferred removals come through these same calls.

use super::builder::EntityBuilder;
use super::state::World;
use crate::base::panics::Panics;
use crate::identity::bundle::{Bundle, Spawnable};
use crate::identity::component::{Component, ComponentInfo};
use crate::identity::entities::Entities;
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::identity::registry::Registry;
use crate::storage::transition::Change;
use crate::view::rules;

impl World {
    /// Spawns an entity. The compiler checks the bundle's rules, and defaults are filled in.
    ///
    /// # Panics
    /// If a rule is broken that depends on generic arguments, which the compiler cannot see.
    #[inline]
    #[track_caller]
    pub fn spawn(&mut self, bundle: impl Spawnable) -> Entity {
        accepted(self.try_spawn(bundle))
    }

    /// Spawns an entity from any bundle, and checks its rules at run time.
    ///
    /// # Errors
    /// If the bundle lacks a requirement, holds a component twice, or has two that exclude each other.
    #[inline]
    pub fn try_spawn(&mut self, bundle: impl Bundle) -> Result<Entity, Error> {
        self.spawn_as(bundle, None)
    }

    #[inline]
    pub(super) fn spawn_as<B: Bundle>(&mut self, bundle: B, pending: Option<Entity>) -> Result<Entity, Error> {
        let storage = &mut self.viewed.storage;
        let transition = rules::plan::<(), B>(storage, None, None)?;
        Ok(storage.spawn(transition, bundle, pending))
    }

    /// Spawns an entity for each bundle, at once, with the same result as single spawns.
    ///
    /// # Panics
    /// As [`spawn`](Self::spawn), before any is spawned.
    #[inline]
    #[track_caller]
    pub fn spawn_batch<B: Spawnable>(&mut self, bundles: impl IntoIterator<Item = B>) -> Entities {
        accepted(self.try_spawn_batch(bundles))
    }

    /// [`spawn_batch`](Self::spawn_batch) for any bundle.
    ///
    /// # Errors
    /// As [`try_spawn`](Self::try_spawn).
    #[inline]
    pub fn try_spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> Result<Entities, Error> {
        let mut list = Entities::default();
        let mut bundles = bundles.into_iter();
        // An empty batch must not make a table, which would change the order of later iteration.
        if let Some(first) = bundles.next() {
            let storage = &mut self.viewed.storage;
            let transition = rules::plan::<(), B>(storage, None, None)?;
            storage.spawn_batch(transition, first, bundles, &mut list);
        }
        Ok(list)
    }

    /// Spawns an entity that was put together at run time.
    ///
    /// # Errors
    /// As [`try_spawn`](Self::try_spawn). The builder is dropped; [`EntityBuilder::check`] tells first.
    pub fn spawn_built(&mut self, builder: EntityBuilder) -> Result<Entity, Error> {
        self.spawn_built_as(builder, None)
    }

    pub(super) fn spawn_built_as(&mut self, builder: EntityBuilder, pending: Option<Entity>) -> Result<Entity, Error> {
        let storage = &mut self.viewed.storage;
        let transition = rules::plan_listed(storage, &Change::listed(None, Vec::new(), builder.given()), None)?;
        Ok(storage.spawn_loose(transition, builder.into_values(), pending))
    }

    /// Despawns an entity and drops its components.
    ///
    /// # Errors
    /// If it is dead.
    pub fn despawn(&mut self, entity: Entity) -> Result<(), Error> {
        let location = self.locate(entity)?;
        self.viewed.storage.despawn(location).resume();
        Ok(())
    }

    /// Despawns an entity and gives its components, to spawn again in this world or another.
    ///
    /// # Errors
    /// If it is dead.
    pub fn take(&mut self, entity: Entity) -> Result<EntityBuilder, Error> {
        let location = self.locate(entity)?;
        Ok(EntityBuilder::from_values(self.viewed.storage.take(location)))
    }

    /// Despawns every entity. Resources stay.
    pub fn clear(&mut self) {
        let entities: Vec<_> = self.query::<Entity>().into_iter().collect();
        let mut panics = Panics::default();
        // From the end, so that no row has to move.
        for &entity in entities.iter().rev() {
            panics.catch(|| self.despawn(entity));
        }
        panics.resume();
    }

    /// Adds the bundle's components, replacing those that the entity has, and fills in defaults.
    ///
    /// # Errors
    /// If the entity is dead, or the result would break a rule.
    #[inline]
    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) -> Result<(), Error> {
        self.exchange(entity, bundle)
    }

    /// Removes a component and gives it back.
    ///
    /// # Errors
    /// If the entity is dead, lacks it, or has another component that requires it.
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Result<T, Error> {
        self.exchange(entity, ())
    }

    /// Removes several components at once and gives them back.
    ///
    /// # Errors
    /// If the entity is dead, lacks one, or keeps a component that requires one.
    #[inline]
    pub fn remove_bundle<B: Bundle>(&mut self, entity: Entity) -> Result<B, Error> {
        self.exchange(entity, ())
    }

    /// Removes the components of `Removed`, which it gives back, and inserts `bundle`, as one step.
    /// Only the result has to keep the rules.
    ///
    /// # Errors
    /// If the entity is dead or lacks one of `Removed`, or the result would break a rule.
    #[inline]
    pub fn exchange<Removed: Bundle>(&mut self, entity: Entity, bundle: impl Bundle) -> Result<Removed, Error> {
        self.exchange_bundles(entity, bundle)
    }

    #[inline]
    fn exchange_bundles<Removed: Bundle, Given: Bundle>(
        &mut self,
        entity: Entity,
        given: Given,
    ) -> Result<Removed, Error> {
        let location = self.locate(entity)?;
        let storage = &mut self.viewed.storage;
        let transition = rules::plan::<Removed, Given>(storage, Some(location.table), Some(entity))?;
        let (removed, panics) = storage.exchange(transition, location, given);
        panics.resume();
        Ok(removed)
    }

    /// Removes and drops the component with this name, alias or path in the [`Registry`].
    ///
    /// # Errors
    /// As [`remove`](Self::remove), or if the name fits no registered component or several.
    pub fn remove_by_name(&mut self, entity: Entity, name: &str) -> Result<(), Error> {
        self.discard(entity, Registry::global().get(name)?.info())
    }

    pub(super) fn discard(&mut self, entity: Entity, component: &'static ComponentInfo) -> Result<(), Error> {
        let location = self.locate(entity)?;
        let storage = &mut self.viewed.storage;
        let change = Change::listed(Some(location.table), vec![component], Vec::new());
        let transition = rules::plan_listed(storage, &change, Some(entity))?;
        storage.discard(transition, location).resume();
        Ok(())
    }
}

#[inline(always)]
#[track_caller]
fn accepted<T>(result: Result<T, Error>) -> T {
    #[cold]
    #[track_caller]
    fn refuse(error: Error) -> ! {
        panic!("{error}")
    }
    match result {
        Ok(value) => value,
        Err(error) => refuse(error),
    }
}
