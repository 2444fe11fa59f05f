//! The calls that change which entities exist and which components they have.
//!
//! Each one plans first, which checks the rules and is the only step that can refuse. Commands and
//! deferred removals come through these same calls.

use super::builder::EntityBuilder;
use super::state::World;
use crate::component::bundle::{Bundle, Spawnable};
use crate::component::info::Component;
use crate::component::registry::Registry;
use crate::derived::links::ops::translate_links;
use crate::derived::value_rules::{ValueRules, is_unique};
use crate::entity::id::Entity;
use crate::entity::list::Entities;
use crate::error::kinds::Error;
use crate::storage::store::Storage;
use crate::storage::transition::{TransitionId, TransitionRequest};
use crate::util::panics::Panics;

impl World {
    /// Spawns an entity. The compiler checks the bundle's rules, and defaults are filled in.
    ///
    /// # Panics
    /// If a rule is broken that depends on values, as `unique` does, or on generic arguments.
    #[inline]
    #[track_caller]
    pub fn spawn(&mut self, bundle: impl Spawnable) -> Entity {
        accepted(self.try_spawn(bundle))
    }

    /// Spawns an entity from any bundle, and checks its rules at run time.
    ///
    /// # Errors
    /// If the bundle lacks a requirement, holds a component twice, or has two that exclude each
    /// other, or if a `unique` value is taken.
    #[inline]
    pub fn try_spawn(&mut self, bundle: impl Bundle) -> Result<Entity, Error> {
        self.spawn_as(bundle, None)
    }

    /// [`try_spawn`](Self::try_spawn) that brings a `pending` entity to life, if one is given.
    #[inline]
    pub(crate) fn spawn_as<B: Bundle>(&mut self, bundle: B, pending: Option<Entity>) -> Result<Entity, Error> {
        let transition = self.storage.plan::<(), B>(None, None)?;
        if pending.is_none() && self.watches.is_quiet(self.storage.target_of(transition)) {
            return Ok(self.storage.spawn(transition, bundle));
        }
        self.storage.stage::<(), B>(transition, bundle);
        self.spawn_staged(transition, pending)
    }

    fn spawn_staged(&mut self, transition: TransitionId, pending: Option<Entity>) -> Result<Entity, Error> {
        // Links may have been made to it while it was pending.
        let is_awaited = pending.is_some() && self.derived.has_links();
        if self.is_quiet(self.storage.target_of(transition)) && !is_awaited {
            return Ok(self.storage.spawn_staged(pending));
        }
        self.spawn_watched(transition, pending, &[])
    }

    /// Spawns an entity for each bundle, at once, with the same result as single spawns.
    ///
    /// # Panics
    /// As [`spawn`](Self::spawn), and none of the batch remains.
    #[inline]
    #[track_caller]
    pub fn spawn_batch<B: Spawnable>(&mut self, bundles: impl IntoIterator<Item = B>) -> Entities {
        accepted(self.try_spawn_batch(bundles))
    }

    /// [`spawn_batch`](Self::spawn_batch) for any bundle.
    ///
    /// # Errors
    /// As [`try_spawn`](Self::try_spawn), and none of the batch remains. A `unique` value that a default
    /// or an observer takes is found only on the way, and those spawned by then are despawned.
    #[inline]
    pub fn try_spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> Result<Entities, Error> {
        let (mut list, mut bundles) = (Entities::default(), bundles.into_iter());
        // An empty batch must not make a table, which would change the order of later iteration.
        let Some(first) = bundles.next() else { return Ok(list) };
        let transition = self.storage.plan::<(), B>(None, None)?;
        if self.is_quiet(self.storage.target_of(transition)) {
            self.storage.spawn_batch(transition, first, bundles, &mut list);
            return Ok(list);
        }
        for bundle in self.check_batch(transition, gather([first].into_iter().chain(bundles)))? {
            match self.try_spawn(bundle) {
                Ok(entity) => list.extend_listed(&[entity]),
                Err(error) => {
                    for entity in list {
                        // An observer may have despawned it already.
                        _ = self.despawn(entity);
                    }
                    return Err(error);
                }
            }
        }
        Ok(list)
    }

    /// Checks that no `unique` value of the batch is in the world, or in the batch twice.
    fn check_batch<B: Bundle>(&mut self, transition: TransitionId, bundles: Vec<B>) -> Result<Vec<B>, Error> {
        let (storage, indexes) = (&mut self.storage, &self.derived.indexes);
        let unique: Vec<_> =
            storage.changes_of(transition).added.iter().copied().filter(|info| is_unique(info)).collect();
        if unique.is_empty() {
            return Ok(bundles);
        }
        let (mut checked, mut value_rules) = (Vec::with_capacity(bundles.len()), ValueRules::default());
        let mut check = |storage: &Storage| {
            let mut staged = unique.iter().filter_map(|&info| Some((info, storage.staged(info.id())?)));
            staged.try_for_each(|(info, value)| value_rules.add_values(info, value, indexes, storage))
        };
        for bundle in bundles {
            let (mut verdict, mut panics) = (None, Panics::default());
            checked.push(storage.preview(transition, bundle, |storage| verdict = panics.catch(|| check(storage))));
            panics.resume();
            verdict.transpose()?;
        }
        // If a local's destructor panics, what is being returned leaks.
        drop(value_rules);
        Ok(checked)
    }

    /// Spawns an entity that was put together at run time.
    ///
    /// # Errors
    /// As [`try_spawn`](Self::try_spawn). The builder is dropped; [`EntityBuilder::check`] tells first.
    pub fn spawn_built(&mut self, builder: EntityBuilder) -> Result<Entity, Error> {
        self.spawn_built_as(builder, None)
    }

    pub(crate) fn spawn_built_as(&mut self, builder: EntityBuilder, pending: Option<Entity>) -> Result<Entity, Error> {
        let storage = &mut self.storage;
        let transition = storage.plan_listed(&TransitionRequest::spawn(builder.given()), None)?;
        storage.stage_erased(transition, builder.into_values());
        self.spawn_staged(transition, pending)
    }

    /// Despawns an entity and drops its components. When it returns, no followed link names a dead entity.
    ///
    /// # Errors
    /// If it is dead.
    pub fn despawn(&mut self, entity: Entity) -> Result<(), Error> {
        if self.despawn_then(entity, Self::sync) { Ok(()) } else { Err(Error::DeadEntity { entity }) }
    }

    /// [`despawn`](Self::despawn) as a command, which skips an entity that is dead. The despawns of a run of commands
    /// share their sweeps, which are done before any user code can look, and at the latest by the sync that follows.
    pub(crate) fn despawn_as_command(&mut self, entity: Entity) {
        self.despawn_then(entity, Self::sync_but_for_sweeps);
    }

    /// Tells whether the entity was alive.
    #[inline(always)]
    fn despawn_then(&mut self, entity: Entity, sync: fn(&mut Self, &mut Panics)) -> bool {
        let Some(at) = self.storage.locate(entity) else { return false };
        let mut panics = Panics::default();
        if self.is_quiet(at.table) && !self.derived.has_links() && !self.storage.changes.needs_sync() {
            self.storage.despawn(at, &mut panics);
            panics.resume();
        } else {
            self.derived.prefetch_sources(entity);
            // Plain writes may have made or ended links to it.
            self.sync_but_for_sweeps(&mut panics);
            self.kill(entity, &mut panics);
            sync(self, &mut panics);
            self.finish(panics);
        }
        true
    }

    /// Despawns an entity and gives its components, to spawn again in this world or another.
    ///
    /// Its followed links are emptied. A component whose link cannot be is dropped, with those that require it.
    ///
    /// # Errors
    /// If it is dead.
    pub fn take(&mut self, entity: Entity) -> Result<EntityBuilder, Error> {
        self.locate(entity)?;
        let mut panics = Panics::default();
        self.sync(&mut panics);
        // The sync despawns an entity that was given a dead target to die with.
        let taken = self.locate(entity).map(|_| {
            self.announce_extraction(entity, &mut panics);
            let mut values = self.extract(entity, &mut panics);
            translate_links(&mut values, &|_| None, &mut panics);
            EntityBuilder::from_values(values)
        });
        self.sync_and_finish(panics);
        taken
    }

    /// Despawns every entity, announcing each. Resources stay.
    pub fn clear(&mut self) {
        let mut panics = Panics::default();
        self.sync(&mut panics);
        let entities = self.entities();
        // From the end, so that no row has to move.
        for &entity in entities.iter().rev() {
            self.kill(entity, &mut panics);
        }
        self.sync_and_finish(panics);
    }

    /// Adds the bundle's components, replacing those that the entity has, and fills in defaults. One
    /// that was disabled stays so.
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

    /// [`remove`](Self::remove) that gives `None` if the entity has no `T`.
    ///
    /// # Errors
    /// If the entity is dead, or has another component that requires it.
    #[inline]
    pub fn remove_if_present<T: Component>(&mut self, entity: Entity) -> Result<Option<T>, Error> {
        self.locate(entity)?;
        self.has::<T>(entity).then(|| self.remove(entity)).transpose()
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
        let transition = self.storage.plan::<Removed, Given>(Some(location.table), Some(entity))?;
        self.storage.stage::<Removed, Given>(transition, given);

        let mut panics = Panics::default();
        let is_quiet = self.is_quiet(location.table) && self.is_quiet(self.storage.target_of(transition));
        if !is_quiet {
            self.before_change(entity, location, transition, &mut panics)?;
        }
        let removed = self.storage.exchange_staged::<Removed, Given>(location, &mut panics);
        if is_quiet {
            panics.resume();
        } else {
            self.after_change(entity, Some(location), transition, &mut panics);
            self.finish(panics);
        }
        Ok(removed)
    }

    /// Removes and drops the component with this name, alias or path in the [`Registry`].
    ///
    /// # Errors
    /// As [`remove`](Self::remove), or if the name fits no registered component or several.
    pub fn remove_by_name(&mut self, entity: Entity, name: &str) -> Result<(), Error> {
        self.remove_by_id(entity, Registry::global().get(name)?.info())
    }
}

/// `collect` would reserve whatever length the iterator claims, and abort if that is too much.
pub(crate) fn gather<B>(bundles: impl IntoIterator<Item = B>) -> Vec<B> {
    let mut list = Vec::new();
    bundles.into_iter().for_each(|bundle| list.push(bundle));
    list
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
