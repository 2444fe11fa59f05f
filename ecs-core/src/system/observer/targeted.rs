//! Events for one entity, which may bubble along a link.
//!
//! At each entity on the way, the event goes to that entity's behaviours, then to its own closures, and then to the
//! world's observers. All their commands wait until the event has gone the whole way.

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashSet;

use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::system::command::commands::Commands;
use crate::system::command::deferred::Deferred;
use crate::system::event::definition::{Event, deliver};
use crate::util::panics::Panics;
use crate::util::type_cache::TypeCache;
use crate::world::hooks::MidChange;
use crate::world::parts::observers::ObserverId;
use crate::world::parts::topic::{Notice, Topic};
use crate::world::state::World;

/// An event for one entity, from [`World::trigger_on`]. It dereferences to the event.
#[derive(Debug)]
pub struct Targeted<E> {
    /// Where it is now.
    pub entity: Entity,
    /// The entity that it was triggered on.
    pub origin: Entity,
    event: E,
    is_stopped: AtomicBool,
}

impl<E> Targeted<E> {
    /// Keeps it from bubbling on. The rest of this entity's observers still hear it.
    #[inline]
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// Whether an observer has called [`stop`](Self::stop).
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }
}

impl<E> Deref for Targeted<E> {
    type Target = E;

    #[inline]
    fn deref(&self) -> &E {
        &self.event
    }
}

impl<E: Event> Event for Targeted<E> {
    const IS_BUILT_IN: bool = true;
}

/// What a behaviour's `#[observer]` method takes.
#[diagnostic::on_unimplemented(
    message = "a behaviour's `#[observer]` hears the events for its own entity, so it takes `&Targeted<E>`, not `{Self}`",
    label = "not a reference to a `Targeted` event"
)]
pub trait TargetedParam {
    /// The `Targeted<E>`.
    type Event: Event;
}

#[diagnostic::do_not_recommend]
impl<E: Event> TargetedParam for &Targeted<E> {
    type Event = Targeted<E>;
}

/// What `#[behaviour]` leaves for every world to find, for an `#[observer]` method.
pub struct TargetedMethod {
    /// The behaviour.
    pub owner: fn() -> &'static ComponentInfo,
    /// The method's place in its block.
    pub position: usize,
    /// The type of its `Targeted<E>`.
    pub event: TypeId,
    /// Calls it.
    pub call: fn(MidChange<'_>, Entity, &dyn Any),
}

inventory::collect!(TargetedMethod);

impl TargetedMethod {
    /// Those for one event, by behaviour and then by position.
    fn all_for<E: Event>() -> &'static [(&'static ComponentInfo, &'static Self)] {
        static ALL: TypeCache<Vec<(&ComponentInfo, &TargetedMethod)>> = TypeCache::new();
        let event = TypeId::of::<Targeted<E>>();
        ALL.get(event, |_| {
            let methods = inventory::iter::<Self>().filter(|method| method.event == event);
            let mut methods: Vec<_> = methods.map(|method| ((method.owner)(), method)).collect();
            methods.sort_by(|(a, first), (b, second)| a.stable_order(b).then(first.position.cmp(&second.position)));
            methods
        })
    }
}

/// A closure of [`World::on_entity`]. Snapshots share it with the world.
type Closure<E> = Mutex<Box<dyn FnMut(&Targeted<E>, &World, &mut Commands) + Send>>;

/// Names the topic of the one observer that calls those closures.
struct ForClosures<E>(PhantomData<E>);

impl World {
    /// Tells at once those who observe [`Targeted<E>`]: the entity's behaviours, its [closures](Self::on_entity), and the
    /// world's observers. An event with `#[event(bubbles = Link)]` then goes on along that link, until one stops it.
    ///
    /// ```
    /// # use ecs_core::prelude::*;
    /// #[derive(Event)]
    /// #[event(bubbles = ChildOf)]
    /// struct Clicked;
    /// #[derive(Component)]
    /// struct Focused;
    ///
    /// let mut world = World::new();
    /// let window = world.spawn(());
    /// let button = world.spawn(ChildOf(window));
    /// world.on_entity(window, |event: &Targeted<Clicked>, _, commands| _ = commands.insert(event.entity, Focused))?;
    /// world.trigger_on(button, Clicked)?;
    /// assert!(world.has::<Focused>(window));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is dead.
    pub fn trigger_on<E: Event>(&mut self, entity: Entity, event: E) -> Result<(), Error> {
        if !self.is_alive(entity) {
            return Err(Error::DeadEntity { entity });
        }
        let mut event = Targeted { entity, origin: entity, event, is_stopped: AtomicBool::new(false) };
        let (methods, mut panics) = (TargetedMethod::all_for::<E>(), Panics::default());
        let mut visited = E::BUBBLES.is_some_and(|link| !link.is_acyclic).then(|| HashSet::from_iter([entity]));
        // No way is longer, whatever a link type of the user's does.
        for _ in 0..self.len() {
            self.tell_entity(&event, methods, &mut panics);
            let link = E::BUBBLES.filter(|_| !event.is_stopped());
            let next = link.and_then(|link| panics.catch(|| (link.next)(self, event.entity))?);
            match next
                .filter(|&next| self.is_alive(next) && visited.as_mut().is_none_or(|visited| visited.insert(next)))
            {
                Some(next) => event.entity = next,
                None => break,
            }
        }
        self.finish(panics);
        Ok(())
    }

    fn tell_entity<E: Event>(
        &mut self,
        event: &Targeted<E>,
        methods: &[(&ComponentInfo, &TargetedMethod)],
        panics: &mut Panics,
    ) {
        let entity = event.entity;
        for (owner, method) in methods {
            if self.has_id(entity, owner.id()) && !self.is_disabled_by_id(entity, owner) {
                self.run_as_observer(panics, |world| (method.call)(world, entity, event));
            }
        }
        if self.observers_of(entity).iter().any(|(_, closure)| closure.is::<Closure<E>>()) {
            let topic = Topic::Custom(TypeId::of::<ForClosures<E>>());
            if !self.has_observer_even_if_muted(topic) {
                self.add_closure(topic, deliver::<Targeted<E>>, call_closures::<E>);
            }
            self.notify(topic, Notice::Custom(event), panics);
        }
        self.notify(Topic::Custom(TypeId::of::<Targeted<E>>()), Notice::Custom(event), panics);
    }

    /// Adds a closure that observes the events of [`trigger_on`](Self::trigger_on) as they reach one entity. It ends with
    /// the entity, or at [`unobserve`](Self::unobserve).
    ///
    /// A restore brings back the closures that there were at the snapshot, though not what they have captured. A save
    /// cannot hold one, so a load ends them all. A behaviour's `#[observer]` has neither limit.
    ///
    /// # Errors
    /// If the entity is dead.
    pub fn on_entity<E: Event>(
        &mut self,
        entity: Entity,
        observer: impl FnMut(&Targeted<E>, &World, &mut Commands) + Send + 'static,
    ) -> Result<ObserverId, Error> {
        let closure: Closure<E> = Mutex::new(Box::new(observer));
        self.add_entity_observer(entity, Arc::new(closure))
    }
}

fn call_closures<E: Event>(event: &Targeted<E>, world: &World, commands: &mut Commands) {
    let mut panics = Panics::default();
    for closure in
        world.observers_of(event.entity).iter().filter_map(|(_, closure)| closure.downcast_ref::<Closure<E>>())
    {
        panics.catch(|| closure.lock().unwrap_or_else(PoisonError::into_inner)(event, world, commands));
    }
    panics.resume();
}

impl Deferred<'_> {
    /// Queues [`World::trigger_on`].
    pub fn trigger_on<E: Event>(&mut self, entity: Entity, event: E) {
        self.if_alive(entity, move |world| world.run_user_command(|world| world.trigger_on(entity, event)));
    }

    /// Queues [`World::on_entity`].
    pub fn on_entity<E: Event>(
        &mut self,
        entity: Entity,
        observer: impl FnMut(&Targeted<E>, &World, &mut Commands) + Send + 'static,
    ) {
        self.if_alive(entity, move |world| world.on_entity(entity, observer));
    }
}
