//! Runs the game's frames as the page asks: whole, a step at a time, or not at all.
//!
//! A frame is run whole unless something must look between its systems. Both ways have the same result.

use std::time::Duration;

use ecs_core::{Error, Schedule, World};

use crate::history::History;
use crate::message::Refusal;
use crate::profile::Profile;
use crate::watches::Watches;

// What a watch's log has in place of a system's name.
const BY_COMMANDS: &str = "(commands)";
const BY_UPDATE: &str = "(update)";
const BY_GAME: &str = "(outside the schedule)";
const BY_EXPLORER: &str = "(explorer)";

/// What the next call of [`Player::advance`] does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Playing,
    Paused,
    StepFrame,
    StepSystem,
}

/// Where a frame has been left half done.
pub(crate) struct Position {
    pub(crate) stage: Option<&'static str>,
    /// The step that was taken last.
    pub(crate) after: &'static str,
}

pub(crate) struct Player {
    pub(crate) mode: Mode,
    /// The frame that is under way, or else the one at whose end the world is.
    pub(crate) frame: u64,
    pub(crate) position: Option<Position>,
    /// The watch that has paused the game.
    pub(crate) paused_by: Option<u64>,
    /// The failures of a frame that a rewind has finished, for the game.
    pub(crate) unreported: Option<Error>,
    /// Whether the world has been edited since the last frame or rewind.
    is_edited: bool,
    pub(crate) history: History,
    pub(crate) profile: Profile,
    pub(crate) watches: Watches,
}

fn frame_of(schedule: &Schedule, world: &World) -> u64 {
    schedule.time(world).map_or(0, |time| time.frame())
}

impl Player {
    pub(crate) fn new(history: History) -> Self {
        Self {
            mode: Mode::Playing,
            frame: 0,
            position: None,
            paused_by: None,
            unreported: None,
            is_edited: false,
            history,
            profile: Profile::default(),
            watches: Watches::default(),
        }
    }

    pub(crate) fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        self.paused_by = None;
    }

    #[inline]
    pub(crate) fn advance(&mut self, schedule: &mut Schedule, world: &mut World, delta: Duration) -> Result<(), Error> {
        if self.mode == Mode::Playing && self.position.is_none() && self.watches.all.is_empty() {
            let result = schedule.run(world, delta);
            self.end_frame(schedule, world, &result);
            return result;
        }
        self.advance_by_steps(schedule, world, delta)
    }

    fn advance_by_steps(&mut self, schedule: &mut Schedule, world: &mut World, delta: Duration) -> Result<(), Error> {
        // The game may have finished the frame itself, or have built another schedule.
        if schedule.resume().is_none() {
            self.position = None;
        }
        if self.position.is_none() {
            // The game may have loaded a save.
            self.frame = frame_of(schedule, world);
        }
        let mode = self.mode;
        if mode != Mode::Playing {
            self.mode = Mode::Paused;
        }
        let must_stop = self.look(world, BY_GAME) && mode == Mode::Playing;
        // A frame that `will_begin_frame` has promised is begun in any case, since the game has sent its input.
        if mode == Mode::Paused || (must_stop && self.position.is_some()) {
            return Ok(());
        }
        if self.position.is_none() {
            let frame = schedule.begin(world, delta)?;
            self.frame = frame.time().map_or(0, |time| time.frame());
            self.position = Some(Position { stage: frame.stage(), after: BY_UPDATE });
            self.history.forget_from(self.frame);
            self.watches.forget_from(self.frame);
            if self.look(world, BY_UPDATE) || must_stop {
                return Ok(());
            }
        }
        while self.position.is_some() {
            let has_paused = self.step(schedule, world)?;
            if has_paused || mode == Mode::StepSystem {
                break;
            }
        }
        Ok(())
    }

    /// Takes one step of the frame that is under way, or ends it. Tells whether a watch has paused the game.
    fn step(&mut self, schedule: &mut Schedule, world: &mut World) -> Result<bool, Error> {
        // It stays `None` if a system panics, which ends the frame.
        self.position = None;
        let Some(mut frame) = schedule.resume() else { return Ok(false) };
        match frame.step(world) {
            Ok(Some(step)) => {
                let after = step.system().unwrap_or(BY_COMMANDS);
                self.position = Some(Position { stage: frame.stage(), after });
                Ok(self.look(world, after))
            }
            end => {
                let result = end.map(drop);
                self.end_frame(schedule, world, &result);
                self.watches.sample(self.frame);
                result.map(|()| false)
            }
        }
    }

    /// Tells whether a watch has paused the game.
    fn look(&mut self, world: &World, system: &'static str) -> bool {
        let Some(watch) = self.watches.look(world, self.frame, system) else { return false };
        self.mode = Mode::Paused;
        self.paused_by = Some(watch);
        true
    }

    #[inline]
    fn end_frame(&mut self, schedule: &Schedule, world: &World, result: &Result<(), Error>) {
        self.frame = frame_of(schedule, world);
        self.is_edited = false;
        if let Err(failures) = result {
            self.profile.record_failures(self.frame, failures);
        }
        if self.profile.is_timing() {
            self.profile.record_times(schedule);
        }
        if self.history.is_on {
            self.history.record(self.frame, world);
        }
    }

    /// The page has changed the world.
    pub(crate) fn note_edit(&mut self, world: &World) {
        self.is_edited = true;
        self.watches.look(world, self.frame, BY_EXPLORER);
    }

    /// Pauses at the end of an earlier or a later frame. The frames after it stay until the game goes on.
    pub(crate) fn rewind(&mut self, schedule: &mut Schedule, world: &mut World, frame: u64) -> Result<(), Refusal> {
        self.history.snapshot(frame)?;
        self.history.wanted = Some(frame);
        // The rest of a frame must not run on the restored world.
        while self.position.is_some() {
            self.unreported = self.step(schedule, world).err();
        }
        self.set_mode(Mode::Paused);
        // An edit of the present is still there when the user comes back to it.
        if self.is_edited && self.history.last() == Some(self.frame) {
            self.history.record(self.frame, world);
        }
        self.history.wanted = None;
        world.restore(self.history.snapshot(frame)?)?;
        self.frame = frame;
        self.is_edited = false;
        self.watches.refresh(world);
        Ok(())
    }
}
