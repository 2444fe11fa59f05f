//! Adding and removing observers.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use super::events::{OnEnter, OnExit, OnSpawn};
use super::list::{Entry, ObserverId};
use super::topic::{Deliver, Event, Notice, Topic, Trigger, deliver};
use crate::base::panics::Panics;
use crate::identity::checks::order::Ordered;
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::view::family::tracked::FamilyId;
use crate::world::command::commands::Commands;
use crate::world::param::event::EventRef;
use crate::world::state::World;
use crate::world::system::description::Description;
use crate::world::system::instance::Instance;
use crate::world::system::list::Systems;
use crate::world::system::validate::Validated;

/// The type that [`#[observer]`](macro@crate::observer) makes, under the name of the function.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an observer: add `#[observer]` to a function of this name",
    label = "not an observer"
)]
pub trait Observer: Systems + 'static {
    #[doc(hidden)]
    fn describe() -> Description {
        Description::only(Self::describe_each)
    }
}

/// Names the closures that observe `E`, as `on<E>`.
struct On<E>(PhantomData<E>);

impl<E: 'static> Ordered for On<E> {
    const SYSTEM_NAME: &'static str = "on";
}

impl World {
    /// Adds an observer. If the world has it already, that one's id is given.
    ///
    /// # Panics
    /// If its parameters conflict in a way that the compiler cannot see.
    #[track_caller]
    pub fn observe<O: Observer>(&mut self) -> ObserverId {
        self.try_observe::<O>().unwrap_or_else(|error| panic!("{error}"))
    }

    /// [`observe`](Self::observe) for a generic observer, which the compiler cannot check.
    ///
    /// # Errors
    /// If its parameters conflict.
    pub fn try_observe<O: Observer>(&mut self) -> Result<ObserverId, Error> {
        self.install_observer(Validated::new(O::describe())?)
    }

    pub(crate) fn install_observer(&mut self, observer: Validated) -> Result<ObserverId, Error> {
        let Description { id, name, trigger, is_transient, .. } = *observer.description();
        let trigger =
            trigger.ok_or_else(|| Error::InvalidSystem { system: name, reason: "it takes no event".into() })?;
        let trigger = Trigger { hears_of_swaps: trigger.hears_of_swaps && is_transient, ..trigger };
        Ok(self.observers.find(id).unwrap_or_else(|| {
            let topic = (trigger.topic)(self);
            let (mut entry, mut panics) =
                (Entry::new(Some(id), trigger, Instance::new(observer, self)), Panics::default());
            if trigger.catches_up {
                self.tell_what_exists(&mut entry, &mut panics);
            }
            let installed = self.add_observer(topic, entry);
            // Its commands wait until every observer that is installed with it can hear of them.
            panics.resume();
            installed
        }))
    }

    pub(super) fn tell_what_exists(&mut self, entry: &mut Entry, panics: &mut Panics) {
        let mut entities: Vec<_> = self.query::<Entity>().into_iter().collect();
        entities.sort_unstable();
        for entity in entities {
            for component in self.components(entity).into_iter().flatten().collect::<Vec<_>>() {
                entry.tell(self, Notice::Component(entity, component), panics);
            }
        }
    }

    fn add_observer(&mut self, topic: Topic, entry: Entry) -> ObserverId {
        let id = entry.id;
        self.observers.add(topic, entry);
        self.watches.forget();
        id
    }

    /// Adds a closure as an observer of `E`. It can read the world, and change it through commands.
    ///
    /// ```
    /// # use ecs_core::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Frail;
    /// let mut world = World::new();
    /// world.on(|event: &OnAdd<Health>, world: &World, commands: &mut Commands| {
    ///     if world.get::<Health>(event.entity).unwrap().0 < 5 {
    ///         commands.insert(event.entity, Frail);
    ///     }
    /// });
    /// let mouse = world.spawn(Health(1));
    /// assert!(world.has::<Frail>(mouse));
    /// ```
    pub fn on<E: Event>(&mut self, observer: impl FnMut(&E, &World, &mut Commands) + Send + 'static) -> ObserverId {
        let topic = E::topic_in(self);
        self.add_closure(topic, deliver::<E>, observer)
    }

    /// [`on`](Self::on) for the entities that enter a run-time family.
    ///
    /// # Errors
    /// If the family has been removed.
    pub fn on_enter(
        &mut self,
        family: FamilyId,
        observer: impl FnMut(&OnEnter<FamilyId>, &World, &mut Commands) + Send + 'static,
    ) -> Result<ObserverId, Error> {
        self.viewed.derived.families.get(family)?;
        let deliver: Deliver = |notice, call| OnEnter::<FamilyId>::read(notice).iter().for_each(|event| call(event));
        Ok(self.add_closure(Topic::Enter(family), deliver, observer))
    }

    /// [`on`](Self::on) for the entities that leave a run-time family.
    ///
    /// # Errors
    /// If the family has been removed.
    pub fn on_exit(
        &mut self,
        family: FamilyId,
        observer: impl FnMut(&OnExit<FamilyId>, &World, &mut Commands) + Send + 'static,
    ) -> Result<ObserverId, Error> {
        self.viewed.derived.families.get(family)?;
        let deliver: Deliver = |notice, call| OnExit::<FamilyId>::read(notice).iter().for_each(|event| call(event));
        Ok(self.add_closure(Topic::Exit(family), deliver, observer))
    }

    fn add_closure<E: Any>(
        &mut self,
        topic: Topic,
        deliver: Deliver,
        observer: impl FnMut(&E, &World, &mut Commands) + Send + 'static,
    ) -> ObserverId {
        let observer = Mutex::new(observer);
        let description = Description::new::<On<E>, false, (EventRef<E>, &World, Commands), (), ()>(
            &["event", "world", "commands"],
            || unreachable!("only its type is used"),
            move |(event, world, mut commands)| {
                observer.lock().unwrap_or_else(PoisonError::into_inner)(event, world, &mut commands)
            },
        );
        let validated = Validated::new(description).expect("these parameters do not conflict");
        let entry = Entry::new(None, Trigger { deliver, ..Trigger::of::<OnSpawn>() }, Instance::new(validated, self));
        self.add_observer(topic, entry)
    }

    /// Removes an observer.
    ///
    /// # Errors
    /// If it has been removed already, or is of another world.
    pub fn unobserve(&mut self, observer: ObserverId) -> Result<(), Error> {
        self.watches.forget();
        self.observers.remove(|_, entry| entry.id == observer).pop().map(drop).ok_or(Error::UnknownObserver)
    }

    pub(crate) fn unobserve_family(&mut self, family: FamilyId) {
        self.observers.remove(|topic, _| topic == Topic::Enter(family) || topic == Topic::Exit(family));
    }
}
