//! The commands that give an entity's id before it exists.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::deferred::Deferred;
use crate::component::bundle::{Bundle, Spawnable};
use crate::entity::id::Entity;
use crate::entity::list::Entities;
use crate::error::kinds::Error;
use crate::world::builder::EntityBuilder;
use crate::world::cell::WorldCell;
use crate::world::state::World;

/// A system parameter that queues changes to the world. It has every method of [`Deferred`], but
/// its spawns give the [`Entity`] at once.
///
/// That entity is pending: later commands can name it, and it is alive once the command has been
/// applied. So that ids never depend on timing, two systems that take `Commands` do not overlap.
///
/// ```
/// # use ecs_core::prelude::*;
/// #[derive(Component)]
/// struct Egg;
/// #[derive(Component)]
/// struct Chick;
///
/// #[system]
/// fn hatch(egg: Entity, _: &Egg, mut commands: Commands) {
///     commands.despawn(egg);
///     commands.spawn(Chick);
/// }
///
/// let mut world = World::new();
/// world.spawn(Egg);
/// world.run_system::<hatch>()?;
/// assert_eq!(world.query::<&Chick>().count(), 1);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias("CommandBuffer", "LazyUpdate"))]
pub struct Commands<'w> {
    deferred: Deferred<'w>,
    /// Used only to reserve ids.
    world: WorldCell<'w>,
}

impl<'w> Commands<'w> {
    #[inline]
    pub(crate) fn new(deferred: Deferred<'w>, world: WorldCell<'w>) -> Self {
        Self { deferred, world }
    }

    /// The same queue for a shorter time, to pass to a function that takes one by value.
    #[inline]
    pub fn reborrow(&mut self) -> Commands<'_> {
        Commands { deferred: self.deferred.reborrow(), world: self.world }
    }

    /// Queues [`World::spawn`], and gives the entity that it will be.
    #[inline]
    pub fn spawn(&mut self, bundle: impl Spawnable) -> Entity {
        self.try_spawn(bundle)
    }

    /// Queues [`World::try_spawn`]. If that is refused, the entity never comes alive.
    #[inline]
    pub fn try_spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.spawn_pending(|world, entity| world.spawn_as(bundle, Some(entity)))
    }

    /// Queues a spawn for each bundle, and gives the entities that they will be.
    pub fn spawn_batch<B: Spawnable>(&mut self, bundles: impl IntoIterator<Item = B>) -> Entities {
        self.try_spawn_batch(bundles)
    }

    /// [`spawn_batch`](Self::spawn_batch) for any bundle. An entity whose spawn is refused never comes alive.
    pub fn try_spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> Entities {
        let mut list = Entities::default();
        for bundle in bundles {
            list.extend_listed(&[self.try_spawn(bundle)]);
        }
        list
    }

    /// Queues [`World::spawn_built`]. If that is refused, the entity never comes alive.
    pub fn spawn_built(&mut self, builder: EntityBuilder) -> Entity {
        self.spawn_pending(|world, entity| world.spawn_built_as(builder, Some(entity)))
    }

    /// Reserves an entity, and queues `spawn` to bring it to life. A restore in between cancels that.
    #[inline]
    pub(crate) fn spawn_pending(
        &mut self,
        spawn: impl FnOnce(&mut World, Entity) -> Result<Entity, Error> + Send + 'static,
    ) -> Entity {
        let entity = self.world.reserve();
        self.deferred.note_reserved(entity);
        self.deferred.push(move |world| if world.is_pending(entity) { spawn(world, entity).map(drop) } else { Ok(()) });
        entity
    }
}

impl<'w> Deref for Commands<'w> {
    type Target = Deferred<'w>;

    #[inline]
    fn deref(&self) -> &Deferred<'w> {
        &self.deferred
    }
}

impl DerefMut for Commands<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.deferred
    }
}

impl fmt::Debug for Commands<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Commands").finish_non_exhaustive()
    }
}
