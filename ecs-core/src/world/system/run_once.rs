//! Running one system without a schedule.

use std::any::TypeId;
use std::sync::{Mutex, PoisonError};

use super::description::System;
use super::instance::Instance;
use super::validate::Validated;
use crate::base::panics::Panics;
use crate::base::workers::Workers;
use crate::identity::error::Error;
use crate::world::state::World;
use crate::world::system::description::Description;
use crate::world::time::view::Time;

impl World {
    /// Runs one system now, and applies its commands.
    ///
    /// Its `filter` and `parallel` count; the options that say when to run it do not. It sees the
    /// [`Time`] of the last frame, and its [`Local`](crate::Local)s last from call to call.
    ///
    /// # Errors
    /// If its parameters conflict, a resource is missing, it fails, or a command is refused.
    pub fn run_system<S: System>(&mut self) -> Result<(), Error> {
        self.run_described(TypeId::of::<S>(), S::describe)
    }

    fn run_described(&mut self, id: TypeId, describe: fn() -> Description) -> Result<(), Error> {
        // Out of the world while it runs. If it runs itself, the inner run gets new state.
        let mut system = match self.systems.remove(&id) {
            Some(kept) => kept.into_inner().unwrap_or_else(PoisonError::into_inner),
            None => Instance::new(Validated::new(Description { conditions: Vec::new(), ..describe() })?, self),
        };
        let (world, time) = (self.id, self.resource::<Time>().copied().unwrap_or_default());
        let (earlier, mut panics) = (std::mem::take(&mut self.failures), Panics::default());
        panics.catch(|| system.run(self, &time, Workers::global(), &()));
        system.flush(self, &mut panics);
        panics.catch(|| self.settle(Panics::default()));
        let failures = std::mem::replace(&mut self.failures, earlier);
        if self.id == world {
            self.systems.insert(id, Mutex::new(system));
        }
        panics.resume();
        Error::report(failures)
    }
}
