//! The commands that need no entity id in advance.

use std::cell::RefCell;
use std::fmt;

use crate::component::bundle::{Bundle, Spawnable};
use crate::component::info::Component;
use crate::component::resource::Resource;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::system::event::definition::Event;
use crate::util::panics::Panics;
use crate::world::builder::EntityBuilder;
use crate::world::state::{CommandQueue, World};
use crate::world::structure::gather;

/// A system parameter that queues changes to the world: [`Commands`](crate::Commands) without ids.
///
/// Systems that take it can overlap, and a `parallel` loop can take it: its commands are merged in
/// iteration order. A command whose entity has died is skipped. One that is refused is reported by
/// [`Schedule::run`](crate::Schedule::run), unless [`on_error`](Issued::on_error) handles it.
pub struct Deferred<'w> {
    /// The system's one queue, which all its parameters share.
    queue: &'w RefCell<CommandQueue>,
}

/// A command that has just been queued.
pub struct Issued<'a> {
    queue: &'a RefCell<CommandQueue>,
    command: usize,
}

impl Issued<'_> {
    /// If the world refuses the command, calls `handler` at once, in place of reporting it.
    pub fn on_error(self, handler: impl FnOnce(Error, &mut World) + Send + 'static) {
        self.queue.borrow_mut().on_error(self.command, Box::new(handler));
    }
}

impl<'w> Deferred<'w> {
    #[inline]
    pub(crate) fn new(queue: &'w RefCell<CommandQueue>) -> Self {
        Self { queue }
    }

    /// The same queue for a shorter time, to pass to a function that takes one by value.
    #[inline]
    pub fn reborrow(&mut self) -> Deferred<'_> {
        Deferred { queue: self.queue }
    }

    #[inline]
    pub(super) fn note_reserved(&mut self, entity: Entity) {
        self.queue.borrow_mut().note_reserved(entity);
    }

    /// Queues any change.
    #[inline]
    pub fn queue(&mut self, command: impl FnOnce(&mut World) + Send + 'static) {
        self.try_queue(|world| {
            command(world);
            Ok(())
        });
    }

    /// Queues any change that can fail.
    #[inline]
    pub fn try_queue(&mut self, command: impl FnOnce(&mut World) -> Result<(), Error> + Send + 'static) -> Issued<'_> {
        self.push(|world| world.run_user_command(command))
    }

    /// Queues one of the library's own changes, in which only observers, hooks and filters can look at the world.
    #[inline]
    pub(super) fn push(
        &mut self,
        command: impl FnOnce(&mut World) -> Result<(), Error> + Send + 'static,
    ) -> Issued<'_> {
        Issued { queue: self.queue, command: self.queue.borrow_mut().push(command) }
    }

    /// See [`CommandBuffer::repeat`](crate::world::parts::commands::CommandBuffer::repeat).
    #[inline(always)]
    pub(crate) fn repeat(&mut self, command: fn(&mut World, usize)) {
        self.queue.borrow_mut().repeat(command);
    }

    #[inline]
    pub(crate) fn if_alive<T>(
        &mut self,
        entity: Entity,
        command: impl FnOnce(&mut World) -> Result<T, Error> + Send + 'static,
    ) -> Issued<'_> {
        self.push(move |world| {
            let mut panics = Panics::default();
            world.sweep_before_command(entity, &mut panics);
            if world.is_alive(entity)
                && let Err(error) = command(world)
            {
                panics.resume();
                return Err(error);
            }
            panics.resume();
            Ok(())
        })
    }

    /// Queues [`World::spawn`].
    #[inline]
    pub fn spawn(&mut self, bundle: impl Spawnable) -> Issued<'_> {
        self.try_spawn(bundle)
    }

    /// Queues [`World::try_spawn`].
    #[inline]
    pub fn try_spawn(&mut self, bundle: impl Bundle) -> Issued<'_> {
        self.push(|world| world.try_spawn(bundle).map(drop))
    }

    /// Collects the bundles, and queues [`World::spawn_batch`].
    pub fn spawn_batch<B: Spawnable>(&mut self, bundles: impl IntoIterator<Item = B>) -> Issued<'_> {
        self.try_spawn_batch(bundles)
    }

    /// Collects the bundles, and queues [`World::try_spawn_batch`].
    pub fn try_spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> Issued<'_> {
        let bundles = gather(bundles);
        self.push(|world| world.try_spawn_batch(bundles).map(drop))
    }

    /// Queues [`World::spawn_built`].
    pub fn spawn_built(&mut self, builder: EntityBuilder) -> Issued<'_> {
        self.try_queue(|world| world.spawn_built(builder).map(drop))
    }

    /// Queues [`World::despawn`].
    #[inline]
    pub fn despawn(&mut self, entity: Entity) {
        self.push(move |world| {
            world.despawn_as_command(entity);
            Ok(())
        });
    }

    /// Queues [`World::clear`].
    pub fn clear(&mut self) {
        self.queue(World::clear);
    }

    /// Queues [`World::insert`].
    #[inline]
    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) -> Issued<'_> {
        self.exchange::<()>(entity, bundle)
    }

    /// Queues [`World::remove`].
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Issued<'_> {
        self.exchange::<T>(entity, ())
    }

    /// Queues [`World::remove_if_present`], for when several systems may remove the same component.
    #[inline]
    pub fn remove_if_present<T: Component>(&mut self, entity: Entity) -> Issued<'_> {
        self.if_alive(entity, move |world| world.remove_if_present::<T>(entity))
    }

    /// Queues [`World::remove_bundle`].
    #[inline]
    pub fn remove_bundle<B: Bundle>(&mut self, entity: Entity) -> Issued<'_> {
        self.exchange::<B>(entity, ())
    }

    /// Queues [`World::exchange`].
    #[inline]
    pub fn exchange<Removed: Bundle>(&mut self, entity: Entity, bundle: impl Bundle) -> Issued<'_> {
        self.if_alive(entity, move |world| world.exchange::<Removed>(entity, bundle))
    }

    /// Queues [`World::remove_by_name`].
    pub fn remove_by_name(&mut self, entity: Entity, name: &str) -> Issued<'_> {
        let name = name.to_owned();
        self.if_alive(entity, move |world| world.remove_by_name(entity, &name))
    }

    /// Queues [`World::disable`].
    pub fn disable<T: Component>(&mut self, entity: Entity) -> Issued<'_> {
        self.if_alive(entity, move |world| world.disable::<T>(entity))
    }

    /// Queues [`World::enable`].
    pub fn enable<T: Component>(&mut self, entity: Entity) -> Issued<'_> {
        self.if_alive(entity, move |world| world.enable::<T>(entity))
    }

    /// Queues [`World::disable_entity`].
    pub fn disable_entity(&mut self, entity: Entity) {
        self.if_alive(entity, move |world| world.disable_entity(entity));
    }

    /// Queues [`World::enable_entity`].
    pub fn enable_entity(&mut self, entity: Entity) {
        self.if_alive(entity, move |world| world.enable_entity(entity));
    }

    /// Queues [`World::despawn_later`].
    pub fn despawn_later(&mut self, entity: Entity) {
        self.queue(move |world| world.despawn_later(entity));
    }

    /// Queues [`World::remove_later`].
    pub fn remove_later<T: Component>(&mut self, entity: Entity) {
        self.queue(move |world| world.remove_later::<T>(entity));
    }

    /// Queues [`World::insert_resource`].
    pub fn insert_resource<R: Resource>(&mut self, resource: R) {
        self.queue(|world| world.insert_resource(resource));
    }

    /// Queues [`World::remove_resource`].
    pub fn remove_resource<R: Resource>(&mut self) {
        self.queue(|world| _ = world.remove_resource::<R>());
    }

    /// Queues [`World::send`]. Unlike an [`EventWriter`](crate::EventWriter), it suits a `parallel` loop.
    pub fn send<E: Event>(&mut self, event: E) {
        self.push(|world| {
            world.send(event);
            Ok(())
        });
    }

    /// Queues [`World::trigger`].
    pub fn trigger<E: Event>(&mut self, event: E) {
        self.queue(|world| world.trigger(event));
    }
}

impl fmt::Debug for Deferred<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Deferred").finish_non_exhaustive()
    }
}

impl fmt::Debug for Issued<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Issued").finish_non_exhaustive()
    }
}
