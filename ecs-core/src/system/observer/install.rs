//! Making an observer of a function or a closure, and adding it to a world.
//!
//! The world knows an observer only as a callback for a topic. Here that callback is made from a [`SystemInstance`]: it
//! builds the typed event, runs the system with it, and leaves the system's commands and failures with the world.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use super::events::{OnEnter, OnExit};
use crate::derived::family::tracked::FamilyId;
use crate::error::kinds::Error;
use crate::system::command::commands::Commands;
use crate::system::event::definition::{Deliver, Event, deliver};
use crate::system::function::description::{Description, Identity, Validated};
use crate::system::function::instance::SystemInstance;
use crate::system::function::list::Systems;
use crate::system::param::own::EventRef;
use crate::system::progress::record::ReadersStart;
use crate::util::panics::Panics;
use crate::util::unshared::Unshared;
use crate::world::parts::observers::{Callback, InstalledObserver, Interest, ObserverId};
use crate::world::parts::topic::Topic;
use crate::world::state::World;

/// The type that [`#[observer]`](macro@crate::observer) makes, under the name of the function.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an observer: add `#[observer]` to a function of this name",
    label = "not an observer"
)]
pub trait Observer: Systems {
    #[doc(hidden)]
    fn describe() -> Description {
        Description::only(Self::describe_each)
    }
}

/// Names the closures that observe `E`, as `on<E>`.
struct On<E>(PhantomData<E>);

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

    /// Adds the observer, unless the world has it already. It may run at once, for existing components, and its
    /// commands are then left with the world. The caller applies them with `finish`, once the observers that are
    /// installed with it can hear of them too.
    pub(crate) fn install_observer(&mut self, observer: Validated) -> Result<ObserverId, Error> {
        let Description { id, name, trigger, is_transient, .. } = *observer.description();
        let trigger =
            trigger.ok_or_else(|| Error::InvalidSystem { system: name, reason: "it takes no event".into() })?;
        if let Some(installed) = self.find_observer(id) {
            return Ok(installed);
        }

        let topic = (trigger.topic)(self);
        let components = trigger.listens.map(|list| {
            let mut components = Vec::new();
            list(&mut components);
            components
        });
        let mut observer = InstalledObserver {
            name: Some(id),
            interest: Interest {
                field: trigger.field,
                components,
                restores: trigger.hears_of_restores && is_transient,
            },
            callback: callback(trigger.deliver, SystemInstance::outside_schedule(observer, ReadersStart::Now, self)),
        };
        let mut panics = Panics::default();
        if trigger.catches_up {
            self.notify_of_every_component(&mut observer, &mut panics);
        }
        let installed = self.add_observer(topic, observer);
        panics.resume();
        Ok(installed)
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
        self.check_family(family)?;
        let deliver: Deliver = |notice, call| {
            if let Some(event) = OnEnter::<FamilyId>::read(notice) {
                call(&event);
            }
        };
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
        self.check_family(family)?;
        let deliver: Deliver = |notice, call| {
            if let Some(event) = OnExit::<FamilyId>::read(notice) {
                call(&event);
            }
        };
        Ok(self.add_closure(Topic::Exit(family), deliver, observer))
    }

    pub(super) fn add_closure<E: Any>(
        &mut self,
        topic: Topic,
        deliver: Deliver,
        observer: impl FnMut(&E, &World, &mut Commands) + Send + 'static,
    ) -> ObserverId {
        let observer = Mutex::new(observer);
        let description = Description::new::<false, (EventRef<E>, &World, Commands), (), ()>(
            Identity::of::<On<E>>("on", ""),
            &["event", "world", "commands"],
            move |(event, world, mut commands)| {
                observer.lock().unwrap_or_else(PoisonError::into_inner)(event, world, &mut commands)
            },
        );
        let validated = Validated::new(description).expect("these parameters do not conflict");
        let callback = callback(deliver, SystemInstance::outside_schedule(validated, ReadersStart::Now, self));
        self.add_observer(topic, InstalledObserver { name: None, interest: Interest::default(), callback })
    }
}

/// The function that the world calls for an observer. It makes the typed event from the notice, and runs `system` with
/// it.
fn callback(deliver: Deliver, mut system: SystemInstance) -> Unshared<Callback<World>> {
    Unshared::new(Box::new(move |world, notice, panics| {
        panics.catch(|| deliver(*notice, &mut |event| system.run_outside_schedule(world, event)));
        system.leave_output_with(world);
    }))
}
