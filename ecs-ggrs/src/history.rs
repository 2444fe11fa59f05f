//! The snapshots of a session.
//!
//! Those that a rollback may need are in a ring, by frame. GGRS reports a desync only after the frame has left that ring,
//! so a snapshot whose checksum went to the peers moves on to a queue, and the ring takes the queue's oldest buffers in
//! exchange. Nothing is copied for that, and no snapshot is made anew once both are full.

use std::collections::VecDeque;
use std::mem;

use ecs_core::{Snapshot, World};
use ggrs::Frame;

use crate::error::Error;
use crate::session::{Checks, Settings};

/// The world at the start of a frame.
#[derive(Default)]
struct Saved {
    /// `None` until the snapshot is filled.
    frame: Option<Frame>,
    snapshot: Snapshot,
    checksum: Option<u64>,
}

#[derive(Default)]
pub struct History {
    settings: Settings,
    ring: Vec<Saved>,
    /// Frames that have left the ring, and that a desync may yet be reported for. The oldest is first.
    checked: VecDeque<Saved>,
    /// The first replay of a sync test that has differed, to explain GGRS's error when that comes.
    mismatch: Option<Error>,
}

impl History {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ring: (0..=settings.window).map(|_| Saved::default()).collect(), ..Self::default() }
    }

    /// Takes a snapshot, and gives the checksum if the session will look at it.
    pub fn save(&mut self, frame: Frame, world: &World) -> Result<Option<u64>, Error> {
        let Settings { window, checks } = self.settings;
        let checksum = match checks {
            Checks::WithPeers { interval } if frame.cast_unsigned().is_multiple_of(interval) => Some(world.checksum()?),
            Checks::WithReplays => Some(world.checksum()?),
            Checks::WithPeers { .. } | Checks::None => None,
        };

        let slot = &mut self.ring[frame as usize % (window + 1)];
        let is_replay = slot.frame == Some(frame);
        match checks {
            Checks::WithPeers { interval } if !is_replay && slot.checksum.is_some() => {
                let is_full = self.checked.len() >= checked_capacity(window, interval);
                let spare = if is_full { self.checked.pop_front() } else { None };
                self.checked.push_back(mem::replace(slot, spare.unwrap_or_default()));
            }
            Checks::WithReplays if is_replay && slot.checksum != checksum && self.mismatch.is_none() => {
                self.mismatch = Some(Error::Mismatch { frame, differences: restored(&slot.snapshot)?.diff(world)? });
            }
            _ => {}
        }

        (slot.frame, slot.checksum) = (None, None);
        world.snapshot_into(&mut slot.snapshot)?;
        (slot.frame, slot.checksum) = (Some(frame), checksum);
        Ok(checksum)
    }

    pub fn get(&self, frame: Frame) -> Option<&Snapshot> {
        self.ring.iter().chain(&self.checked).find(|saved| saved.frame == Some(frame)).map(|saved| &saved.snapshot)
    }

    /// The frames that it has, up to `last`, in order.
    pub fn frames_up_to(&self, last: Frame) -> Vec<Frame> {
        let frames = self.ring.iter().chain(&self.checked).filter_map(|saved| saved.frame);
        let mut frames: Vec<_> = frames.filter(|&frame| frame <= last).collect();
        frames.sort_unstable();
        frames
    }

    pub fn take_mismatch(&mut self) -> Option<Error> {
        self.mismatch.take()
    }
}

/// How many checked frames are kept. The other peer can be a window past a frame when it sends the checksum, and this one
/// a window past that peer. Two more windows allow for input delay, and four more frames for checksums that are lost.
fn checked_capacity(window: usize, interval: u32) -> usize {
    (4 * window).div_ceil(interval as usize) + 4
}

/// A world of its own, so that the game's observers hear nothing of it.
pub fn restored(snapshot: &Snapshot) -> Result<World, Error> {
    let mut world = World::new();
    world.restore(snapshot)?;
    Ok(world)
}
