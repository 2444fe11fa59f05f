//! `Schedule`, and what happens in one frame.
//!
//! A frame advances the schedule's clock, updates the world, and runs each stage in order. No command is left in a
//! system when `run` ends, even if a system has panicked or has replaced the world.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::scheduled::Pass;
use super::stage::{StagePlan, flush};
use crate::error::kinds::Error;
use crate::system::function::description::Stage;
use crate::system::param::non_send::NonSends;
use crate::system::param::setup::DefaultResources;
use crate::system::progress::record::Lease;
use crate::system::time::resource::Time;
use crate::util::panics::Panics;
use crate::util::workers::Workers;
use crate::world::state::{World, WorldId};

/// Systems in an order, bound to one world.
///
/// Given deterministic systems, a frame has the same result, ids and iteration order included, on
/// any number of threads.
///
/// ```
/// # use ecs_core::prelude::*;
/// # use std::time::Duration;
/// #[derive(Component)]
/// struct Age(Duration);
///
/// #[system]
/// fn grow(age: &mut Age, time: Res<Time>) {
///     age.0 += time.delta();
/// }
///
/// let mut world = World::new();
/// let tree = world.spawn(Age(Duration::ZERO));
/// let mut schedule = Schedule::builder().with::<grow>().build(&mut world)?;
/// schedule.run(&mut world, Duration::from_secs(2))?;
/// assert_eq!(world.get::<Age>(tree).unwrap().0.as_secs(), 2);
/// # Ok::<(), Error>(())
/// ```
pub struct Schedule {
    world: WorldId,
    name: Option<String>,
    /// Its hold on the world's record of its clock and its systems' marks.
    lease: Arc<Lease>,
    defaults: DefaultResources,
    pub(super) stages: Vec<StagePlan>,
    pub(super) non_sends: NonSends,
    workers: Workers,
    max_catch_up: u32,
    /// The world's count of `shrink_to_fit`, as of the last frame.
    shrinks: u64,
}

impl Schedule {
    pub(super) fn new(
        name: Option<String>,
        stages: Vec<StagePlan>,
        workers: Workers,
        max_catch_up: u32,
        world: &mut World,
    ) -> Self {
        if world.resource::<Time>().is_none() {
            world.insert_resource(Time::default());
        }
        let systems = || stages.iter().flat_map(|stage| &stage.systems).map(|scheduled| &scheduled.system);
        let mut defaults = DefaultResources::default();
        systems().for_each(|system| defaults.extend(&system.defaults));
        Self {
            world: world.id(),
            lease: world.record_schedule(name.clone(), systems().map(|system| (system.full_name(), &system.marks[..]))),
            name,
            defaults,
            stages,
            non_sends: NonSends::default(),
            workers,
            max_catch_up,
            shrinks: world.shrinks(),
        }
    }

    /// Runs one frame of length `delta`: [`World::update`], and then each stage.
    ///
    /// # Errors
    /// At once, for another world than the one that it was built for, or if another schedule has taken its
    /// [`name`](crate::ScheduleBuilder::name). Otherwise it finishes the frame and then reports every failed system, missing resource and refused command.
    ///
    /// # Panics
    /// If user code does. The commands issued so far are applied, and the rest of the frame is lost.
    /// Which systems had run beside the one that panicked can depend on the threads.
    pub fn run(&mut self, world: &mut World, delta: Duration) -> Result<(), Error> {
        if world.id() != self.world {
            return Err(Error::WrongWorld);
        }
        let Some((before, now)) = world.advance_clock(&self.lease, delta) else {
            return Err(Error::ScheduleReplaced { name: self.name.clone().unwrap_or_default() });
        };
        let mut panics = Panics::default();
        self.lease.is_in_frame.store(true, Relaxed);
        let panicked = panics.catch(|| self.run_stages(world, before, now)).is_none();
        self.lease.is_in_frame.store(false, Relaxed);
        let world_was_replaced = world.id() != self.world;
        if panicked || world_was_replaced {
            // No command may be left for the next frame, or an entity would stay pending.
            for stage in &mut self.stages {
                flush(&mut stage.systems, world, &mut panics);
            }
            // This resumes any panic, so the next line is reached only if the world was replaced.
            world.sync_and_finish(panics);
            world.failures().push(Error::WrongWorld);
        }
        if std::mem::replace(&mut self.shrinks, world.shrinks()) != self.shrinks {
            self.stages
                .iter_mut()
                .flat_map(|stage| &mut stage.systems)
                .for_each(|scheduled| scheduled.system.shrink_to_fit());
        }
        Error::report(std::mem::take(world.failures()))
    }

    fn run_stages(&mut self, world: &mut World, before: Time, now: Time) {
        // Settled before any user code runs, since that may take a snapshot or restore one.
        let has_startup =
            self.stages.first_mut().is_some_and(|stage| stage.stage == Stage::Startup && stage.take_startup_turns());
        world.insert_resource(now);
        self.defaults.insert_into(world);
        world.update_without_reporting();
        for stage in &mut self.stages {
            let is_startup = stage.stage == Stage::Startup;
            if !is_startup || has_startup {
                let passes = stage.plan_frame(&before, &now, self.max_catch_up);
                for number in 0..passes {
                    if world.id() != self.world {
                        return;
                    }
                    stage.run(world, Pass { number, now: &now, workers: &self.workers, non_sends: &self.non_sends });
                }
            }
            if is_startup {
                stage.park_finished_readers();
            }
        }
    }

    /// Gives the schedule any value, for [`NonSend`](crate::NonSend) and `NonSendMut`, in place of
    /// any of its type. It can be used only on this thread, and is leaked if dropped on another.
    pub fn insert_non_send<T: 'static>(&mut self, value: T) {
        self.non_sends.insert(value);
    }

    /// The value that [`insert_non_send`](Self::insert_non_send) was given on this thread.
    pub fn non_send_mut<T: 'static>(&mut self) -> Option<&mut T> {
        self.non_sends.get_mut()
    }

    /// What [`ScheduleBuilder::name`](crate::ScheduleBuilder::name) was given.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The names of the systems, in the order in which they run.
    pub fn systems(&self) -> impl Iterator<Item = &'static str> {
        self.stages.iter().flat_map(|stage| &stage.systems).map(|scheduled| scheduled.system.name)
    }

    /// How many threads may work on a frame.
    pub fn threads(&self) -> usize {
        self.workers.threads()
    }
}

impl fmt::Debug for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Schedule").field("systems", &self.systems().collect::<Vec<_>>()).finish_non_exhaustive()
    }
}
