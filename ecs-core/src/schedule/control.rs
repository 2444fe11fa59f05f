//! Looking into a schedule while it is in use, and reaching its systems by name.

use std::time::Duration;

use super::frame::Schedule;
use super::names::find_named;
use super::stage::StagePlan;
use crate::error::kinds::Error;
use crate::system::time::resource::Time;
use crate::world::state::World;

impl Schedule {
    /// Holds a system off as a false `run_if` does, or lets it run again. Snapshots and saves do not hold this.
    ///
    /// The name is as [`systems`](Self::systems) lists it, or with the module before it, as in `game::ai::think`.
    ///
    /// # Errors
    /// If no system has the name, or several have.
    pub fn set_enabled(&mut self, system: &str, is_enabled: bool) -> Result<(), Error> {
        let index = self.find(system, "set_enabled")?;
        self.scheduled_mut().nth(index).expect("it has been found").system.is_enabled = is_enabled;
        Ok(())
    }

    /// Whether [`set_enabled`](Self::set_enabled) lets a system run.
    ///
    /// # Errors
    /// As `set_enabled`.
    pub fn is_enabled(&self, system: &str) -> Result<bool, Error> {
        let index = self.find(system, "is_enabled")?;
        Ok(self.scheduled().nth(index).expect("it has been found").system.is_enabled)
    }

    fn find(&self, name: &str, setting: &'static str) -> Result<usize, Error> {
        find_named(self.scheduled().map(|scheduled| (scheduled.system.name, scheduled.system.module)), name, setting)
    }

    /// Each system's name and how long its last run took, without its commands, in the order of [`systems`](Self::systems).
    /// That is zero for one that has not run, and on the web.
    ///
    /// A system that takes less than 2 µs costs about as much to time as to run. So it is timed only in the 64 frames after
    /// `build` and after each call of this, and otherwise in one frame of 256.
    pub fn timings(&self) -> Vec<(&'static str, Duration)> {
        self.timed_frames.renew();
        self.scheduled().map(|scheduled| (scheduled.system.name, scheduled.last_duration)).collect()
    }

    /// As [`timings`](Self::timings), with the sum of all a system's timed runs. Every run is timed in the 64 frames after a
    /// call, so the growth over one frame is the system's time in that frame, whether it ran many times or not at all.
    pub fn total_timings(&self) -> Vec<(&'static str, Duration)> {
        self.timed_frames.renew();
        self.scheduled().map(|scheduled| (scheduled.system.name, scheduled.total_duration)).collect()
    }

    /// This schedule's clock, as of its last frame, a restore or a load. The world's [`Time`] is that of whichever schedule
    /// ran last. `None` for another world, or if another schedule has taken its name.
    pub fn time(&self, world: &World) -> Option<Time> {
        world.clock_of(&self.lease)
    }

    /// The names of the stages that have systems, in the order in which they run.
    pub fn stages(&self) -> impl Iterator<Item = &'static str> {
        self.stages.iter().map(StagePlan::name)
    }
}
