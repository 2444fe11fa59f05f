//! The numbers that a function shares with its world, so that a snapshot or a save can store and restore them.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::storage::metadata::Tick;
use crate::system::event::queue::EventType;

pub(crate) type SharedNumber = Arc<AtomicU64>;

/// What a mark's number means.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MarkKind {
    /// 1 once a `Startup` system has had its turn, and 0 before.
    Started,
    /// The tick at which a function that uses `Added` or `Changed` last ran, or 0.
    LastRun,
    /// The number of the next event that a reader will see.
    Cursor(&'static EventType),
}

#[derive(Clone)]
pub(crate) struct Mark {
    pub(crate) kind: MarkKind,
    pub(crate) number: SharedNumber,
}

/// A function's handle to its [`MarkKind::LastRun`]. It is empty for a function that never asks what has changed.
pub(crate) struct LastRun(Option<SharedNumber>);

impl LastRun {
    /// If the function `reads_stamps`, its new mark is added to `marks`.
    pub(crate) fn new(reads_stamps: bool, marks: &mut Vec<Mark>) -> Self {
        let tick = reads_stamps.then(SharedNumber::default);
        marks.extend(tick.clone().map(|number| Mark { kind: MarkKind::LastRun, number }));
        Self(tick)
    }

    #[inline]
    pub(crate) fn get(&self) -> Tick {
        self.0.as_ref().map_or(0, |tick| tick.load(Relaxed))
    }

    /// Stores the tick that `now` gives. `now` is not called if the handle is empty.
    #[inline]
    pub(crate) fn set(&self, now: impl FnOnce() -> Tick) {
        if let Some(tick) = &self.0 {
            tick.store(now(), Relaxed);
        }
    }
}
