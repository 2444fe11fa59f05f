//! Finds the system that breaks a replay.
//!
//! The first play of a frame leaves an observation at each checkpoint, and the second is held against those. What strays
//! once may never do so again, so the first play also keeps a snapshot wherever a value has changed, to name the field.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::diff::Difference;
use super::fingerprint::Fingerprint;
use crate::error::divergence::Divergence;
use crate::error::kinds::Error;
use crate::persist::snapshot::Snapshot;
use crate::schedule::checkpoints::{AtCheckpoint, Checkpoint, SystemRef};
use crate::schedule::frame::Schedule;
use crate::world::state::World;

struct Observation {
    checkpoint: Checkpoint,
    fingerprint: Fingerprint,
    /// An index into [`Verifier::snapshots`]. `None` if the world could not be copied at that point.
    snapshot: Option<usize>,
}

#[derive(Default)]
struct Verifier {
    frame: usize,
    observations: Vec<Observation>,
    /// Their buffers are used again in each frame. The first is of the frame's start.
    snapshots: Vec<Snapshot>,
    snapshots_used: usize,
    /// In the second play, the index of the next observation.
    next: Option<usize>,
    /// Whether the restore has put every row and link back where it was.
    compares_arrangement: bool,
    /// The first thing that has gone wrong.
    error: Option<Error>,
    /// A system that has been blamed before its commands were applied. Their effect will say more.
    awaited: Option<SystemRef>,
}

fn system_of(checkpoint: Checkpoint) -> Option<SystemRef> {
    match checkpoint {
        Checkpoint::Ran(system, _) | Checkpoint::Commands(system) => Some(system),
        Checkpoint::Start | Checkpoint::Update => None,
    }
}

impl Verifier {
    fn look(&mut self, checkpoint: Checkpoint, world: &mut World) {
        let observer = world.take_last_observer();
        let outcome = match self.next {
            _ if self.error.is_some() => return self.explain_by_commands(checkpoint, world),
            None => self.record(checkpoint, world),
            Some(index) => self.compare(index, checkpoint, observer, world),
        };
        self.error = outcome.err();
    }

    fn record(&mut self, checkpoint: Checkpoint, world: &World) -> Result<(), Error> {
        let fingerprint = Fingerprint::of(world)?;
        let snapshot = match self.observations.last() {
            None => Some(0),
            Some(last) if last.fingerprint.has_values_of(&fingerprint) => last.snapshot,
            Some(_) => self.take_snapshot(world).ok(),
        };
        self.observations.push(Observation { checkpoint, fingerprint, snapshot });
        Ok(())
    }

    fn take_snapshot(&mut self, world: &World) -> Result<usize, Error> {
        let index = self.snapshots_used;
        if index == self.snapshots.len() {
            self.snapshots.push(Snapshot::new());
        }
        world.snapshot_into(&mut self.snapshots[index])?;
        self.snapshots_used += 1;
        Ok(index)
    }

    fn difference(&self, observation: &Observation, now: &Fingerprint, world: &World) -> Option<Difference> {
        observation.fingerprint.first_difference(observation.snapshot.map(|index| &self.snapshots[index]), now, world)
    }

    fn compare(
        &mut self,
        index: usize,
        checkpoint: Checkpoint,
        observer: Option<&'static str>,
        world: &World,
    ) -> Result<(), Error> {
        self.next = Some(index + 1);
        let (observation, system) = (self.observations.get(index), system_of(checkpoint));
        let first_system = observation.and_then(|observation| system_of(observation.checkpoint));
        let Some(observation) = observation.filter(|_| first_system == system) else {
            // The one that comes first in the schedule is the one that the other play has passed over.
            let ran_once = [first_system, system].into_iter().flatten().min();
            let ran = [first_system, system].map(|system| Some((system == ran_once).to_string()));
            return Err(self.diverged(ran_once, None, &Difference::new(None, "(has run)", ran)));
        };
        let now = Fingerprint::of(world)?;
        if checkpoint == Checkpoint::Start {
            self.compares_arrangement = observation.fingerprint.arrangement == now.arrangement;
        }
        let mut difference = self.difference(observation, &now, world);
        if let (Checkpoint::Ran(_, first), Checkpoint::Ran(_, second)) = (observation.checkpoint, checkpoint)
            && first != second
        {
            let counts = [first, second].map(|count| Some(count.to_string()));
            difference = difference.or(Some(Difference::new(None, "(number of commands)", counts)));
            self.awaited = system;
        }
        if difference.is_none() && self.compares_arrangement {
            difference = observation.fingerprint.first_difference_in_arrangement(&now);
        }
        difference.map_or(Ok(()), |difference| Err(self.diverged(system, observer, &difference)))
    }

    /// Puts the entity and the field that the awaited system's commands have made differ in place of their number.
    fn explain_by_commands(&mut self, checkpoint: Checkpoint, world: &World) {
        let Some(system) = self.awaited.take_if(|system| checkpoint == Checkpoint::Commands(*system)) else { return };
        let mut later = self.observations.iter().skip(self.next.unwrap_or(0));
        if matches!(&self.error, Some(Error::Diverged { divergence }) if divergence.entity.is_none())
            && let Some(observation) = later.find(|observation| observation.checkpoint == checkpoint)
            && let Ok(now) = Fingerprint::of(world)
            && let Some(difference) = self.difference(observation, &now, world).filter(|found| found.entity().is_some())
        {
            self.error = Some(self.diverged(Some(system), None, &difference));
        }
    }

    fn diverged(&self, system: Option<SystemRef>, observer: Option<&'static str>, difference: &Difference) -> Error {
        let path = difference.path().to_owned();
        let has_values = difference.left().or(difference.right()).is_some();
        let detail = if has_values { difference.to_string() } else { format!("it differs in {path}") };
        let (frame, system, entity) = (self.frame, system.map(|system| system.name), difference.entity());
        Error::Diverged { divergence: Box::new(Divergence { frame, system, observer, entity, path, detail }) }
    }

    fn begin_frame(&mut self, frame: usize, world: &World) -> Result<(), Error> {
        (self.frame, self.next, self.snapshots_used) = (frame, None, 0);
        self.observations.clear();
        // So that a type which cannot be compared is refused before anything has run.
        world.checksum()?;
        self.take_snapshot(world).map(drop)
    }
}

fn lock(verifier: &Mutex<Verifier>) -> MutexGuard<'_, Verifier> {
    verifier.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Schedule {
    /// Runs `frames` frames of length `delta`, each twice from a snapshot, and names the first system whose result
    /// differs. That finds state which a restore does not bring back, such as a `Local` or a `static`, real time, and
    /// the order of a `HashMap`. It cannot find what differs only between machines or processes.
    ///
    /// After each system, and again after its commands, it compares all that a checksum covers, the events that were sent,
    /// the order of iteration and of links, and what counts as changed. The world ends as after so many calls of
    /// [`run`](Self::run), but whatever a system does outside it is done twice.
    ///
    /// ```
    /// # use ecs_core::prelude::*;
    /// # use std::time::Duration;
    /// #[derive(Component, Clone, serde::Serialize)]
    /// struct Ticket { number: u32 }
    ///
    /// #[system]
    /// fn stamp(ticket: &mut Ticket, mut next: Local<u32>) {
    ///     *next += 1;
    ///     ticket.number = *next;
    /// }
    ///
    /// let mut world = World::new();
    /// world.spawn(Ticket { number: 0 });
    /// let mut schedule = Schedule::builder().with::<stamp>().build(&mut world)?;
    /// let message = schedule.verify(&mut world, Duration::from_millis(16), 60).unwrap_err().to_string();
    /// assert!(message.starts_with("system `stamp`") && message.contains("entity 0v1, `Ticket.number`: 1 against 2"));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Diverged`], at the end of that frame. Otherwise as `run`, at the first frame that fails, or as
    /// [`World::snapshot`] and [`World::checksum`].
    pub fn verify(&mut self, world: &mut World, delta: Duration, frames: usize) -> Result<(), Error> {
        if let Some(paused) = self.resume() {
            paused.finish(world)?;
        }
        let verifier = Arc::new(Mutex::new(Verifier::default()));
        let shared = verifier.clone();
        let look: AtCheckpoint = Arc::new(move |checkpoint, world| lock(&shared).look(checkpoint, world));
        for frame in 1..=frames {
            lock(&verifier).begin_frame(frame, world)?;
            let first = self.run_with_checkpoints(world, delta, &look);
            if matches!(first, Err(Error::WrongWorld | Error::ScheduleReplaced { .. })) {
                return first;
            }
            lock(&verifier).error.take().map_or(Ok(()), Err)?;

            world.take_last_observer();
            world.restore(&lock(&verifier).snapshots[0])?;
            lock(&verifier).next = Some(0);
            let second = self.run_with_checkpoints(world, delta, &look);
            lock(&verifier).error.take().map_or(second.and(first), Err)?;
        }
        Ok(())
    }
}
