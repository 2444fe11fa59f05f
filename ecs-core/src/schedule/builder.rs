//! Gathers systems and settings, and checks them all before it touches the world.

use std::fmt;

use foldhash::HashSet;

use super::discovery::discover;
use super::frame::Schedule;
use super::order::{Order, order};
use super::slot::Slot;
use super::stage::StagePlan;
use crate::base::workers::Workers;
use crate::identity::checks::signature::BAD_RATE;
use crate::identity::error::Error;
use crate::world::state::World;
use crate::world::system::description::Description;
use crate::world::system::instance::Instance;
use crate::world::system::list::Systems;
use crate::world::system::validate::Validated;
use crate::world::time::rate::Rate;

/// Makes a [`Schedule`]. Mistakes are reported by [`build`](Self::build).
#[must_use]
pub struct ScheduleBuilder {
    systems: Vec<Description>,
    threads: Option<usize>,
    max_catch_up: u32,
    mistakes: Vec<Error>,
}

impl Schedule {
    /// A builder with no systems.
    pub fn builder() -> ScheduleBuilder {
        ScheduleBuilder { systems: Vec::new(), threads: None, max_catch_up: 240, mistakes: Vec::new() }
    }

    /// A schedule of the systems under a module path, such as `module_path!()`.
    ///
    /// # Errors
    /// As [`ScheduleBuilder::build`].
    pub fn discover(world: &mut World, path: &str) -> Result<Self, Error> {
        Self::builder().discover(path).build(world)
    }
}

impl ScheduleBuilder {
    /// Adds a system or an observer, or a tuple of them. One that is added again keeps its first place.
    pub fn with<S: Systems>(mut self) -> Self {
        S::describe_each(&mut self.systems);
        self
    }

    /// Adds the systems and observers in the module `path` and below it, by module path and then by line.
    /// Those that are `manual` or generic are left out, and finding none is an error.
    pub fn discover(mut self, path: &str) -> Self {
        match discover(path) {
            Ok(found) => self.systems.extend(found),
            Err(mistake) => self.mistakes.push(mistake),
        }
        self
    }

    /// Sets how many threads work on a frame, the caller's included. The result is the same for any.
    ///
    /// By default the schedule shares rayon's global pool, which has a thread for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Sets how many times a system with a `rate` may run in one frame. The default is 240.
    pub fn max_catch_up(mut self, passes: u32) -> Self {
        self.max_catch_up = passes;
        self
    }

    /// Puts the systems in order and prepares them for `world`, in which it installs the observers.
    ///
    /// # Errors
    /// If a discovery found nothing, the order is contradictory, a generic system's parameters
    /// conflict, or a setting is zero. The world is then unchanged.
    pub fn build(mut self, world: &mut World) -> Result<Schedule, Error> {
        let mut seen = HashSet::default();
        self.systems.retain(|system| seen.insert(system.id));
        for (setting, is_zero) in [("threads", self.threads == Some(0)), ("max_catch_up", self.max_catch_up == 0)] {
            self.mistakes
                .extend(is_zero.then(|| Error::InvalidSetting { setting, reason: "it must be at least 1".into() }));
        }
        let mut systems = Vec::new();
        for system in self.systems {
            match rate_of(&system).and_then(|rate| Ok((Validated::new(system)?, rate))) {
                Ok(checked) => systems.push(checked),
                Err(mistake) => self.mistakes.push(mistake),
            }
        }
        Error::report(self.mistakes)?;
        let (observers, systems): (Vec<_>, Vec<_>) =
            systems.into_iter().partition(|(system, _)| system.description().trigger.is_some());
        let order = order(&systems.iter().map(|(system, _)| system.description()).collect::<Vec<_>>())?;
        let workers =
            Workers::new(self.threads).map_err(|reason| Error::InvalidSetting { setting: "threads", reason })?;

        for (observer, _) in observers {
            world.install_observer(observer)?;
        }
        Ok(Schedule::new(into_stages(systems, order, world), workers, self.max_catch_up, world))
    }
}

fn rate_of(system: &Description) -> Result<Option<Rate>, Error> {
    let refusal = || Error::InvalidSystem { system: system.name, reason: BAD_RATE.to_owned() };
    system.placement.rate.map(|rate| Rate::new(rate).ok_or_else(refusal)).transpose()
}

fn into_stages(systems: Vec<(Validated, Option<Rate>)>, order: Order, world: &mut World) -> Vec<StagePlan> {
    let stage_of: Vec<_> = systems.iter().map(|(system, _)| system.description().placement.stage).collect();
    let mut systems: Vec<_> = systems.into_iter().map(Some).collect();
    let mut position_of = vec![0; systems.len()];
    let stages = order.sequence.chunk_by(|&a, &b| stage_of[a] == stage_of[b]).map(|members| {
        let slots = members.iter().enumerate().map(|(position, &index)| {
            position_of[index] = position;
            let (system, rate) = systems[index].take().expect("the order has each system once");
            let follows = order.follows[index].iter().map(|&earlier| position_of[earlier]).collect();
            let main_thread = system.description().placement.main_thread;
            Slot::new(Instance::new(system, world), follows, main_thread, rate)
        });
        StagePlan::new(stage_of[members[0]], slots.collect())
    });
    stages.collect()
}

impl fmt::Debug for ScheduleBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.systems.iter().map(|system| system.name).collect();
        f.debug_struct("ScheduleBuilder").field("systems", &names).finish_non_exhaustive()
    }
}
