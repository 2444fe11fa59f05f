//! Answers a session's requests.

use std::fmt;
use std::time::Duration;

use ecs_core::{Event, Schedule, World};
use ggrs::{Frame, GgrsError, GgrsRequest};

use crate::desync::{Checksums, Desync};
use crate::effects::{Effects, Logs, Timing};
use crate::error::Error;
use crate::history::{History, restored};
use crate::inputs::Inputs;
use crate::session::{Session, Settings};

/// Plays one GGRS session in one world: it saves, loads and advances as the session asks.
///
/// Frames count from 0, as GGRS's do.
pub struct Rollback {
    delta: Duration,
    /// Those of the session, from the first `advance` on.
    settings: Option<Settings>,
    history: History,
    logs: Logs,
    /// The frame that the world is at the start of.
    frame: Frame,
    /// The frames before this one are final.
    confirmed: Frame,
    /// Stays set if an error or a panic leaves some requests unanswered.
    is_answering: bool,
}

/// What one [`Rollback::advance`] has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advance {
    /// How many frames it has played for the first time. That is 0 while the session waits for a peer, and more than 1 only
    /// for a spectator who catches up.
    pub played: usize,
    /// How many frames it has taken back and played again.
    pub replayed: usize,
}

impl Rollback {
    /// One whose frames each give the schedule this `delta`, which must be the same on every peer.
    pub fn new(delta: Duration) -> Self {
        Self {
            delta,
            settings: None,
            history: History::default(),
            logs: Logs::default(),
            frame: 0,
            confirmed: 0,
            is_answering: false,
        }
    }

    /// Calls the session's `advance_frame`, and does all that it asks. Add the local players' inputs first.
    ///
    /// Before each run of the schedule, it inserts the frame's [`Inputs`]. It takes a checksum only of the frames that the
    /// session compares. To wait for a peer, at the start or later, is no error.
    ///
    /// # Errors
    /// [`Error`] tells which of them the session can go on from.
    pub fn advance(
        &mut self,
        session: &mut impl Session,
        schedule: &mut Schedule,
        world: &mut World,
    ) -> Result<Advance, Error> {
        let settings = session.settings();
        if self.is_answering || session.frames() != self.frame || self.settings.is_some_and(|own| own != settings) {
            return Err(Error::OutOfStep {});
        }
        if self.settings.replace(settings).is_none() {
            self.history = History::new(settings);
        }
        let requests = match session.requests() {
            Ok(requests) => requests,
            Err(GgrsError::NotSynchronized | GgrsError::PredictionThreshold) => return Ok(Advance::default()),
            Err(error) => return Err(self.history.take_mismatch().unwrap_or(Error::Session(error))),
        };

        self.is_answering = true;
        let first_new_frame = self.frame;
        let (mut advance, mut failures) = (Advance::default(), Vec::new());
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = self.history.save(frame, world)?;
                    cell.save(frame, None, checksum.map(u128::from));
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    world.restore(self.history.get(frame).ok_or(Error::OutOfStep {})?)?;
                    self.logs.take_back(frame);
                    self.frame = frame;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    world.insert_resource(Inputs { by_player: inputs });
                    // The session counts on the other requests being answered, so a failure has to wait.
                    if let Err(error) = schedule.run(world, self.delta) {
                        failures.push((self.frame, error));
                    }
                    self.logs.end_frame((self.frame >= self.confirmed).then_some(self.frame));
                    if self.frame < first_new_frame {
                        advance.replayed += 1;
                    } else {
                        advance.played += 1;
                    }
                    self.frame += 1;
                }
            }
        }
        self.confirmed = self.confirmed.max(session.confirmed_frames());
        self.logs.confirm(self.confirmed, self.frame - settings.window as Frame);
        self.is_answering = false;

        if failures.is_empty() { Ok(advance) } else { Err(Error::Systems { failures }) }
    }

    /// How many frames have been played with every player's real input. The later ones rest on predictions.
    pub fn confirmed_frames(&self) -> Frame {
        self.confirmed
    }

    /// Gathers the world's events of type `E` as soon as they happen, for a sound or a flash.
    ///
    /// An event that happens again in a replay is not given again, if it is equal to the first, even where the rollback
    /// has moved it by some frames. One that happens only in the replay is given then. One that came of a wrong prediction
    /// has been given all the same.
    ///
    /// It hears an event when observers do.
    pub fn effects<E: Event + Clone + PartialEq>(&mut self, world: &mut World) -> Effects<E> {
        self.logs.add(world, Timing::AtOnce { is_same: E::eq })
    }

    /// Gathers the world's events of type `E` once their frame is confirmed, for what must never be wrong, such as the end
    /// of a match. Every peer gets the same events in the same order, each exactly once.
    pub fn confirmed_effects<E: Event + Clone>(&mut self, world: &mut World) -> Effects<E> {
        self.logs.add(world, Timing::WhenConfirmed)
    }

    /// A new world with the contents that the game's had at the start of a confirmed frame, to save or to `diff`.
    ///
    /// That can be a frame that the session could still load, or one that it has lately compared with the peers, such as
    /// that of a `DesyncDetected`.
    ///
    /// # Errors
    /// [`Error::NotKept`] for any other frame, and otherwise as `World::restore`.
    pub fn world_at(&self, frame: Frame) -> Result<World, Error> {
        let snapshot = self.history.get(frame).filter(|_| frame <= self.confirmed);
        restored(snapshot.ok_or(Error::NotKept { frame })?)
    }

    /// The checksum of each type in each frame that [`world_at`](Self::world_at) has, for the other peer's
    /// [`find_desync`](Self::find_desync). It restores each of those frames, so call it only when there is a desync.
    ///
    /// # Errors
    /// As `World::restore` and `World::checksum`.
    pub fn checksums(&self) -> Result<Checksums, Error> {
        let mut checksums = Checksums::new();
        for frame in self.history.frames_up_to(self.confirmed) {
            checksums.push(frame, self.world_at(frame)?.checksum_by_type()?);
        }
        Ok(checksums)
    }

    /// The earliest frame in which this peer differs from another, and the types that differ. It is `None` if they agree
    /// on all the frames that both have kept, or if there are none.
    ///
    /// Both peers get the same answer, if neither advances between its `checksums` and this call.
    ///
    /// # Errors
    /// As [`checksums`](Self::checksums).
    pub fn find_desync(&self, theirs: &Checksums) -> Result<Option<Desync>, Error> {
        Ok(self.checksums()?.first_desync(theirs))
    }
}

impl fmt::Debug for Rollback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frame, confirmed, .. } = self;
        f.debug_struct("Rollback").field("frame", frame).field("confirmed", confirmed).finish_non_exhaustive()
    }
}
