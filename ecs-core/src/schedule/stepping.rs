//! Running a frame a system at a time, for a debugger or a test.

use std::fmt;
use std::time::Duration;

use super::frame::{PausedFrame, Schedule, Until};
use super::stage::{StagePlan, Step};
use crate::error::kinds::Error;
use crate::system::time::resource::Time;
use crate::system::update::AbandonedCommands;
use crate::world::state::World;

/// A frame that is run a step at a time, from [`Schedule::begin`].
///
/// Its position lives in the schedule. Dropping this pauses the frame, and [`Schedule::resume`] gives it back.
#[must_use = "no system runs until `step` is called"]
pub struct Frame<'s>(&'s mut Schedule);

impl Schedule {
    /// Starts a frame as [`run`](Self::run) does, and stops after the [`World::update`]. Its steps then have the result of
    /// `run`, on one thread. A paused frame is finished first, and its failures are reported with this one's.
    ///
    /// ```
    /// # use ecs_core::prelude::*;
    /// # use std::time::Duration;
    /// #[system]
    /// fn hatch(mut commands: Commands) {
    ///     commands.spawn(());
    /// }
    ///
    /// let mut world = World::new();
    /// let mut schedule = Schedule::builder().with::<hatch>().build(&mut world)?;
    /// let (mut frame, mut seen) = (schedule.begin(&mut world, Duration::ZERO)?, Vec::new());
    /// while let Some(step) = frame.step(&mut world)? {
    ///     seen.push(format!("{step}: {}", world.len()));
    /// }
    /// assert_eq!(seen, ["hatch: 0", "apply commands: 1"]);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// For another world than the one that it was built for, or if another schedule has taken its name.
    pub fn begin(&mut self, world: &mut World, delta: Duration) -> Result<Frame<'_>, Error> {
        let position = self.begin_frame(world, delta)?;
        if world.id() != self.world {
            // An observer has replaced it.
            return Err(Error::WrongWorld);
        }
        let abandoned = world.attachment_mut::<AbandonedCommands>().clone();
        self.paused = Some(Box::new(PausedFrame { position, failures: std::mem::take(world.failures()), abandoned }));
        Ok(Frame(self))
    }

    /// The frame that has been begun and has not ended, if there is one.
    pub fn resume(&mut self) -> Option<Frame<'_>> {
        self.paused.is_some().then_some(Frame(self))
    }
}

impl Frame<'_> {
    /// Runs the next system that is due and not held off, or applies commands, and says which. `None` at the end.
    ///
    /// A change to the world between steps acts as that of a system with `&mut World` would, but applies no commands.
    ///
    /// # Errors
    /// In place of the `None`, with all that has failed during the frame. For another world, at once, with no step taken.
    ///
    /// # Panics
    /// As [`Schedule::run`], which ends the frame.
    pub fn step(&mut self, world: &mut World) -> Result<Option<Step>, Error> {
        self.run_until(world, Until::OneStep)
    }

    /// Runs the rest of the frame.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn finish(mut self, world: &mut World) -> Result<(), Error> {
        self.run_until(world, Until::End).map(drop)
    }

    fn run_until(&mut self, world: &mut World, until: Until) -> Result<Option<Step>, Error> {
        if self.0.paused.is_some() && world.id() != self.0.world {
            return Err(Error::WrongWorld);
        }
        let Some(mut paused) = self.0.paused.take() else { return Ok(None) };
        world.failures().splice(..0, paused.failures.drain(..));
        let step = self.0.run_until(world, &mut paused.position, until);
        paused.failures = std::mem::take(world.failures());
        if step.is_none() {
            return Error::report(paused.failures).map(|()| None);
        }
        self.0.paused = Some(paused);
        Ok(step)
    }

    /// The name of the stage of the last step, or before any step, of the first stage. `None` once the frame has ended.
    pub fn stage(&self) -> Option<&'static str> {
        self.0.stages.get(self.0.paused.as_ref()?.position.stage).map(StagePlan::name)
    }

    /// The time of the whole frame. `None` once it has ended.
    pub fn time(&self) -> Option<Time> {
        Some(self.0.paused.as_ref()?.position.span.now)
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame").field("stage", &self.stage()).finish_non_exhaustive()
    }
}
