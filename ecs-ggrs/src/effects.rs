//! Events that leave the world once, however often their frame is played.
//!
//! An observer copies each event into a [`Log`]. The `Rollback` tells the log when a frame ends, when frames are taken back
//! and when they are confirmed, and the log decides from that what the game's loop is given.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use ecs_core::{Event, World};
use ggrs::Frame;

/// The events of one type, for the game's loop to act on: from [`Rollback::effects`](crate::Rollback::effects) or
/// [`confirmed_effects`](crate::Rollback::confirmed_effects). They are gathered until it is dropped.
pub struct Effects<E>(Arc<Mutex<Log<E>>>);

impl<E> Effects<E> {
    /// Takes those that have come since the last call, in order.
    pub fn take(&mut self) -> Vec<E> {
        std::mem::take(&mut lock(&self.0).ready)
    }
}

impl<E> fmt::Debug for Effects<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Effects").finish_non_exhaustive()
    }
}

/// When an event is given out.
pub enum Timing<E> {
    /// As soon as it happens, unless a rollback has taken back one that `is_same` says is the same.
    AtOnce {
        is_same: fn(&E, &E) -> bool,
    },
    WhenConfirmed,
}

struct Log<E> {
    timing: Timing<E>,
    /// Those of the frame that is being played.
    fresh: Vec<E>,
    /// Those of the frames that a rollback could still take back, oldest first.
    unconfirmed: VecDeque<(Frame, E)>,
    /// Those that were given out and then taken back, and have not happened again.
    taken_back: VecDeque<(Frame, E)>,
    ready: Vec<E>,
}

/// A [`Log`] of any type of event.
trait AnyLog: Send {
    /// The frame that was being played has ended. It is `None` for the replay of a frame that was confirmed already.
    fn end_frame(&mut self, frame: Option<Frame>);

    /// This frame and the later ones are about to be played again.
    fn take_back(&mut self, first: Frame);

    /// The frames before `confirmed` are final, and what was taken back from before `expired` will not happen again.
    fn confirm(&mut self, confirmed: Frame, expired: Frame);
}

impl<E: Clone + Send> AnyLog for Log<E> {
    fn end_frame(&mut self, frame: Option<Frame>) {
        let Some(frame) = frame else {
            self.fresh.clear();
            return;
        };
        for event in self.fresh.drain(..) {
            if let Timing::AtOnce { is_same } = self.timing {
                // Any frame will do, since a corrected input often moves an event by a frame or two.
                match self.taken_back.iter().position(|(_, earlier)| is_same(earlier, &event)) {
                    Some(index) => _ = self.taken_back.remove(index),
                    None => self.ready.push(event.clone()),
                }
            }
            self.unconfirmed.push_back((frame, event));
        }
    }

    fn take_back(&mut self, first: Frame) {
        let kept = self.unconfirmed.partition_point(|&(frame, _)| frame < first);
        match self.timing {
            Timing::AtOnce { .. } => self.taken_back.extend(self.unconfirmed.drain(kept..)),
            Timing::WhenConfirmed => self.unconfirmed.truncate(kept),
        }
    }

    fn confirm(&mut self, confirmed: Frame, expired: Frame) {
        while let Some((_, event)) = self.unconfirmed.pop_front_if(|(frame, _)| *frame < confirmed) {
            if let Timing::WhenConfirmed = self.timing {
                self.ready.push(event);
            }
        }
        self.taken_back.retain(|&(frame, _)| frame >= expired);
    }
}

/// The logs of a `Rollback`. Each belongs to its [`Effects`].
#[derive(Default)]
pub struct Logs(Vec<Weak<Mutex<dyn AnyLog>>>);

impl Logs {
    pub fn add<E: Event + Clone>(&mut self, world: &mut World, timing: Timing<E>) -> Effects<E> {
        let (unconfirmed, taken_back) = (VecDeque::new(), VecDeque::new());
        let log = Arc::new(Mutex::new(Log { timing, fresh: Vec::new(), unconfirmed, taken_back, ready: Vec::new() }));
        let weak = Arc::downgrade(&log);
        self.0.push(weak.clone());
        world.on(move |event: &E, _, _| {
            if let Some(log) = weak.upgrade() {
                lock(&log).fresh.push(event.clone());
            }
        });
        Effects(log)
    }

    pub fn end_frame(&self, frame: Option<Frame>) {
        self.for_each(|log| log.end_frame(frame));
    }

    pub fn take_back(&self, first: Frame) {
        self.for_each(|log| log.take_back(first));
    }

    pub fn confirm(&self, confirmed: Frame, expired: Frame) {
        self.for_each(|log| log.confirm(confirmed, expired));
    }

    fn for_each(&self, call: impl Fn(&mut dyn AnyLog)) {
        for log in self.0.iter().filter_map(Weak::upgrade) {
            call(&mut *lock(&log));
        }
    }
}

/// A `Clone` or a `PartialEq` that has panicked loses events, but leaves the log in order.
fn lock<T: ?Sized>(log: &Mutex<T>) -> MutexGuard<'_, T> {
    log.lock().unwrap_or_else(PoisonError::into_inner)
}
