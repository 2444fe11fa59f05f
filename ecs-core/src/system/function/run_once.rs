//! Running one system without a schedule.
//!
//! The world keeps one instance of each system that has been run in this way, so its state lasts from call to call.
//! That instance is separate from any that a schedule has.

use std::any::TypeId;
use std::time::Duration;

use foldhash::HashMap;

use super::description::{Description, Validated};
use super::instance::SystemInstance;
use super::list::System;
use crate::error::kinds::Error;
use crate::system::command::deferred::{Deferred, Issued};
use crate::system::progress::record::ReadersStart;
use crate::system::time::resource::Time;
use crate::util::panics::Panics;
use crate::util::unshared::Unshared;
use crate::world::state::World;

/// The state of each system that `run_system` has run on a world.
#[derive(Default)]
struct OneOffSystems(HashMap<TypeId, Unshared<SystemInstance>>);

impl World {
    /// Runs one system now, and applies its commands.
    ///
    /// Its `filter` and `parallel` count; the options that say when to run it do not. It sees the
    /// [`Time`] of the last frame, and its [`Local`](crate::Local)s last from call to call. On the first
    /// call, an [`EventReader`](crate::EventReader) reads what was sent since the last [`update`](Self::update).
    ///
    /// # Errors
    /// If its parameters conflict, a resource is missing, it fails, or a command is refused.
    pub fn run_system<S: System>(&mut self) -> Result<(), Error> {
        self.run_described(TypeId::of::<S>(), S::describe)
    }

    /// [`run_system`](Self::run_system), during which [`Time::delta`] is `delta`, as a unit test needs. No clock moves.
    ///
    /// # Errors
    /// As `run_system`.
    pub fn run_system_for<S: System>(&mut self, delta: Duration) -> Result<(), Error> {
        let (last_frame, contents) = (self.resource::<Time>().copied(), self.contents_id());
        let time = Time::of(self);
        self.insert_resource(Time::of_frame(time.frame(), time.elapsed(), delta));
        Panics::finally(self, Self::run_system::<S>, |world| {
            // A restore or a load has brought a `Time` of its own.
            if world.contents_id() == contents {
                match last_frame {
                    Some(time) => world.insert_resource(time),
                    None => _ = world.remove_resource::<Time>(),
                }
            }
        })
    }

    pub(crate) fn shrink_one_off_systems(&mut self) {
        self.attachment_mut::<OneOffSystems>().0.values_mut().for_each(|system| system.get_mut().shrink_to_fit());
    }

    fn run_described(&mut self, id: TypeId, describe: fn() -> Description) -> Result<(), Error> {
        // The instance is taken out of the world while it runs. If the system runs itself, the inner run gets new
        // state.
        let mut system = match self.attachment_mut::<OneOffSystems>().0.remove(&id) {
            Some(kept) => kept.into_inner(),
            None => {
                let system = Validated::new(Description { conditions: Vec::new(), ..describe() })?;
                SystemInstance::outside_schedule(system, ReadersStart::AtFirstRun, self)
            }
        };
        let world_id = self.id();
        // Failures from before are set aside, so that only this run's are reported.
        let earlier_failures = std::mem::take(self.failures());
        let mut panics = Panics::default();
        panics.catch(|| system.run_outside_schedule(self, &()));
        system.flush(self, &mut panics);
        panics.catch(|| self.sync_and_finish(Panics::default()));
        let failures = std::mem::replace(self.failures(), earlier_failures);
        // If the system has replaced the world, its state is of no use to the new one.
        if self.id() == world_id {
            self.attachment_mut::<OneOffSystems>().0.insert(id, Unshared::new(system));
        }
        panics.resume();
        Error::report(failures)
    }
}

impl Deferred<'_> {
    /// Queues [`World::run_system`].
    pub fn run_system<S: System>(&mut self) -> Issued<'_> {
        self.try_queue(World::run_system::<S>)
    }
}
