//! `Schedule`, and what happens in one frame.
//!
//! A frame advances the schedule's clock, updates the world, and runs each stage in order. It can be run whole or a step at
//! a time, from one [`FramePosition`]. No command is left in a system when it ends, even if a system has panicked or has
//! replaced the world.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::passes::{FrameSpan, PassKind};
use super::scheduled::{Pass, ScheduledSystem};
use super::stage::{PassPosition, StagePlan, Step, flush};
use super::timing::TimedFrames;
use crate::error::kinds::Error;
use crate::system::param::non_send::NonSends;
use crate::system::param::setup::DefaultResources;
use crate::system::progress::record::Lease;
use crate::system::time::resource::Time;
use crate::system::update::AbandonedCommands;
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
    pub(super) world: WorldId,
    name: Option<String>,
    /// Its hold on the world's record of its clock and its systems' marks.
    pub(super) lease: Arc<Lease>,
    defaults: DefaultResources,
    pub(super) stages: Vec<StagePlan>,
    pub(super) non_sends: NonSends,
    workers: Workers,
    max_catch_up: u32,
    pub(super) timed_frames: TimedFrames,
    /// The warnings that only the builder could see.
    pub(super) state_warnings: Vec<String>,
    pub(super) paused: Option<Box<PausedFrame>>,
    /// The world's count of `shrink_to_fit`, as of the last frame.
    shrinks: u64,
}

/// How far a frame has got.
pub(super) struct FramePosition {
    pub(super) span: FrameSpan,
    has_startup: bool,
    times_every_system: bool,
    /// The index of the stage that is running, or is next.
    pub(super) stage: usize,
    has_begun_stage: bool,
    /// Whether the world shows the time of a fixed step.
    has_changed_time: bool,
    pass: Option<(PassKind, PassPosition)>,
}

pub(super) struct PausedFrame {
    pub(super) position: FramePosition,
    /// They are kept here between steps, so that no other call on the world reports them.
    pub(super) failures: Vec<Error>,
    pub(super) abandoned: AbandonedCommands,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Until {
    OneStep,
    End,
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
        let systems = || stages.iter().flat_map(StagePlan::instances);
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
            timed_frames: TimedFrames::new(),
            state_warnings: Vec::new(),
            paused: None,
            shrinks: world.shrinks(),
        }
    }

    /// Runs one frame of length `delta`: [`World::update`], and then each stage. A [paused](Self::begin) frame is finished
    /// first.
    ///
    /// # Errors
    /// At once, for another world than the one that it was built for, or if another schedule has taken its
    /// [`name`](crate::ScheduleBuilder::name). Otherwise it finishes the frame and then reports every failed system,
    /// missing resource and refused command.
    ///
    /// # Panics
    /// If user code does. The commands issued so far are applied, and the rest of the frame is lost.
    /// Which systems had run beside the one that panicked can depend on the threads.
    pub fn run(&mut self, world: &mut World, delta: Duration) -> Result<(), Error> {
        let mut position = self.begin_frame(world, delta)?;
        self.run_until(world, &mut position, Until::End);
        Error::report(std::mem::take(world.failures()))
    }

    /// Finishes a paused frame, whose failures stay with the world. Then it advances the clock and updates the world.
    #[inline]
    pub(super) fn begin_frame(&mut self, world: &mut World, delta: Duration) -> Result<FramePosition, Error> {
        if world.id() == self.world
            && let Some(mut paused) = self.paused.take()
        {
            world.failures().splice(..0, paused.failures.drain(..));
            self.run_until(world, &mut paused.position, Until::End);
        }
        if world.id() != self.world {
            return Err(Error::WrongWorld);
        }
        let Some((before, now)) = world.advance_clock(&self.lease, delta) else {
            return Err(Error::ScheduleReplaced { name: self.name.clone().unwrap_or_default() });
        };
        let position = FramePosition {
            span: FrameSpan { before, now, max_catch_up: self.max_catch_up },
            // Decided before any user code runs, since that may take a snapshot or restore one.
            has_startup: self.stages.first_mut().is_some_and(|stage| stage.is_startup() && stage.take_startup_turns()),
            times_every_system: self.timed_frames.begin_frame(now.frame()),
            stage: 0,
            has_begun_stage: false,
            has_changed_time: false,
            pass: None,
        };
        self.lease.is_in_frame.store(true, Relaxed);
        world.insert_resource(now);
        let mut panics = Panics::default();
        panics.catch(|| {
            self.defaults.insert_into(world);
            world.update_without_reporting();
        });
        if panics.any() {
            self.end_frame(world, &position, panics);
        }
        Ok(position)
    }

    /// Gives the step that it has taken, or `None` if the frame has ended. Its failures are then the world's.
    #[inline]
    pub(super) fn run_until(&mut self, world: &mut World, position: &mut FramePosition, until: Until) -> Option<Step> {
        let mut panics = Panics::default();
        let step = panics.catch(|| self.run_stages(world, position, until)).flatten();
        if step.is_some() && world.id() == self.world {
            return step;
        }
        self.end_frame(world, position, panics);
        None
    }

    fn run_stages(&mut self, world: &mut World, position: &mut FramePosition, until: Until) -> Option<Step> {
        while world.id() == self.world {
            let stage = self.stages.get_mut(position.stage)?;
            let is_new_pass = position.pass.is_none();
            if is_new_pass && !position.begin_pass(stage, world) {
                continue;
            }
            let (kind, within) = position.pass.as_mut()?;
            let pass = Pass {
                time: if let PassKind::FixedStep(time) = kind { time } else { &position.span.now },
                workers: &self.workers,
                non_sends: &self.non_sends,
                times_every_system: position.times_every_system,
            };
            if is_new_pass && !stage.is_open(world, pass) {
                position.pass = None;
                continue;
            }
            let step = if until == Until::OneStep {
                let step = stage.step(world, pass, within);
                if !stage.is_at_end(*within) {
                    return Some(step);
                }
                Some(step)
            } else {
                stage.run_rest(world, pass, *within);
                None
            };
            if matches!(position.pass.take(), Some((PassKind::FixedStep(_), _))) && world.id() == self.world {
                world.update_until_nothing_waits();
            }
            if step.is_some() {
                return step;
            }
        }
        None
    }

    /// Resumes any panic.
    #[inline]
    fn end_frame(&mut self, world: &mut World, position: &FramePosition, mut panics: Panics) {
        self.lease.is_in_frame.store(false, Relaxed);
        if panics.any() || world.id() != self.world {
            if position.has_changed_time && world.id() == self.world {
                world.insert_resource(position.span.now);
            }
            // No command may be left for the next frame, or an entity would stay pending.
            for stage in &mut self.stages {
                flush(&mut stage.systems, world, &mut panics);
            }
            // This resumes any panic, so the next line is reached only if the world was replaced.
            world.sync_and_finish(panics);
            world.failures().push(Error::WrongWorld);
        }
        if std::mem::replace(&mut self.shrinks, world.shrinks()) != self.shrinks {
            self.scheduled_mut().for_each(|scheduled| scheduled.system.shrink_to_fit());
        }
    }

    pub(super) fn scheduled(&self) -> impl Iterator<Item = &ScheduledSystem> {
        self.stages.iter().flat_map(|stage| &stage.systems)
    }

    pub(super) fn scheduled_mut(&mut self) -> impl Iterator<Item = &mut ScheduledSystem> {
        self.stages.iter_mut().flat_map(|stage| &mut stage.systems)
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
        self.scheduled().map(|scheduled| scheduled.system.name)
    }

    /// How many threads may work on a frame.
    pub fn threads(&self) -> usize {
        self.workers.threads()
    }
}

impl FramePosition {
    /// Begins the stage's next pass and tells so, or else moves on to the next stage.
    #[inline]
    fn begin_pass(&mut self, stage: &mut StagePlan, world: &mut World) -> bool {
        let is_skipped = stage.is_startup() && !self.has_startup;
        if !is_skipped && !std::mem::replace(&mut self.has_begun_stage, true) {
            stage.passes.begin_frame(&self.span);
        }
        let kind = if is_skipped { None } else { stage.passes.next(&mut stage.systems, &self.span.now) };
        if let Some(PassKind::FixedStep(time)) = kind {
            world.insert_resource(time);
            self.has_changed_time = true;
        } else if std::mem::take(&mut self.has_changed_time) {
            world.insert_resource(self.span.now);
        }
        self.pass = kind.map(|kind| (kind, PassPosition::default()));
        if kind.is_none() {
            if stage.is_startup() {
                stage.park_finished_readers();
            }
            self.stage += 1;
            self.has_begun_stage = false;
        }
        kind.is_some()
    }
}

impl Drop for Schedule {
    /// The commands of a paused frame go to the world, or their entities would stay pending for good.
    fn drop(&mut self) {
        if let Some(paused) = self.paused.take() {
            let commands: Vec<_> = self.scheduled_mut().map(|scheduled| scheduled.system.take_commands()).collect();
            paused.abandoned.lock().extend(commands);
        }
    }
}

impl fmt::Debug for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Schedule").field("systems", &self.systems().collect::<Vec<_>>()).finish_non_exhaustive()
    }
}
