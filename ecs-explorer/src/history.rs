//! Snapshots of the world at the ends of recent frames, within a budget of memory.
//!
//! Every frame is copied, and none is worked out again by playing. So going back is exact whatever the game does between
//! frames. The frames' numbers rise from front to back.

use std::collections::VecDeque;
use std::io;

use ecs_core::{Difference, Entity, Format, Snapshot, World};

use crate::message::{Refusal, without_panic};

/// Ten minutes at 60 frames a second.
const MAX_FRAMES: usize = 36_000;
/// Comparing two frames takes time and memory for each field that differs.
const MAX_COMPARED_ENTITIES: usize = 100_000;
const MAX_COMPARED_MIB: usize = 16;
/// What takes a walk over the world to measure is measured once in so many frames.
const MEASURING_PERIOD: u32 = 32;

struct KeptFrame {
    frame: u64,
    snapshot: Snapshot,
    bytes: usize,
}

#[derive(Default)]
pub(crate) struct History {
    pub(crate) is_on: bool,
    pub(crate) max_bytes: usize,
    /// Why the last frame has not been kept.
    pub(crate) error: Option<String>,
    /// The frame that a rewind is about to restore. No newer one may take its room.
    pub(crate) wanted: Option<u64>,
    entries: VecDeque<KeptFrame>,
    bytes: usize,
    frames_until_measuring: u32,
    /// As last measured: the size of a snapshot in new buffers, and of what the values own.
    new_snapshot_bytes: usize,
    owned_bytes: usize,
    /// After a copy that has turned out too large, so that the game does not pay for one in every frame.
    frames_to_skip: u32,
    /// The frame whose changes were last asked for, and those.
    compared: Option<(u64, Vec<Difference>)>,
}

impl History {
    pub(crate) fn new(is_on: bool, max_bytes: usize) -> Self {
        Self { is_on, max_bytes, ..Self::default() }
    }

    pub(crate) fn set_on(&mut self, is_on: bool) {
        if is_on != self.is_on {
            *self = Self::new(is_on, self.max_bytes);
        }
    }

    pub(crate) fn first(&self) -> Option<u64> {
        self.entries.front().map(|entry| entry.frame)
    }

    pub(crate) fn last(&self) -> Option<u64> {
        self.entries.back().map(|entry| entry.frame)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Drops `frame` and all after it, which are about to be played anew.
    pub(crate) fn forget_from(&mut self, frame: u64) {
        self.compared = None;
        while let Some(later) = self.entries.pop_back_if(|entry| entry.frame >= frame) {
            self.bytes -= later.bytes;
        }
    }

    /// Keeps the world as the end of `frame`, in place of that frame and any later one.
    pub(crate) fn record(&mut self, frame: u64, world: &World) {
        self.forget_from(frame);
        if self.frames_to_skip > 0 {
            self.frames_to_skip -= 1;
            return;
        }
        self.error = without_panic(|| self.try_record(frame, world)).flatten().err();
        if self.error.is_some() {
            // There would be no way back to the present from an earlier frame.
            self.forget_from(0);
            self.frames_until_measuring = 0;
        }
    }

    fn try_record(&mut self, frame: u64, world: &World) -> Result<(), String> {
        // A world that is too large by its counts alone is not even copied.
        let stats = world.stats();
        self.check_room(stats.component_bytes + stats.entities * size_of::<Entity>())?;

        let is_measuring = self.frames_until_measuring == 0;
        let oldest = self.make_room(self.entries.back().map_or(0, |newest| newest.bytes));
        // Buffers do not shrink, so those of a world that was much larger are not used again.
        let is_reusable = |old: &Snapshot| !is_measuring && old.bytes() <= self.new_snapshot_bytes * 5 / 4;
        let mut snapshot = oldest.filter(is_reusable).unwrap_or_default();
        world.snapshot_into(&mut snapshot).map_err(|error| error.to_string())?;
        if is_measuring {
            self.frames_until_measuring = MEASURING_PERIOD;
            self.new_snapshot_bytes = snapshot.bytes();
            self.owned_bytes = saved_bytes(world);
        }
        self.frames_until_measuring -= 1;

        let bytes = snapshot.bytes() + self.owned_bytes;
        self.check_room(bytes).inspect_err(|_| self.frames_to_skip = MEASURING_PERIOD)?;
        self.make_room(bytes);
        if self.has_room(bytes) {
            self.bytes += bytes;
            self.entries.push_back(KeptFrame { frame, snapshot, bytes });
        }
        Ok(())
    }

    fn check_room(&self, bytes: usize) -> Result<(), String> {
        if bytes <= self.max_bytes / 2 {
            return Ok(());
        }
        let (needed, budget) = (bytes >> 10, self.max_bytes >> 10);
        Err(format!("a frame takes {needed} KiB or more, and two do not fit in {budget} KiB; raise `history_bytes`"))
    }

    fn has_room(&self, bytes: usize) -> bool {
        self.bytes + bytes <= self.max_bytes && self.entries.len() < MAX_FRAMES
    }

    /// Drops the oldest frames until one more of this size fits, and gives the last of those.
    fn make_room(&mut self, bytes: usize) -> Option<Snapshot> {
        let mut dropped = None;
        while !self.has_room(bytes)
            && let Some(oldest) = self.entries.pop_front_if(|oldest| Some(oldest.frame) != self.wanted)
        {
            self.bytes -= oldest.bytes;
            dropped = Some(oldest.snapshot);
        }
        dropped
    }

    fn index_of(&self, frame: u64) -> Result<usize, Refusal> {
        self.entries.binary_search_by_key(&frame, |entry| entry.frame).map_err(|_| {
            Refusal::cannot(match (&self.error, self.first().zip(self.last())) {
                (Some(error), _) => format!("there is no history: {error}"),
                (None, Some((first, last))) => {
                    format!("frame {frame} is not in the history, which has {first} to {last}")
                }
                (None, None) if self.is_on => "the history has no frame yet".to_owned(),
                (None, None) => "history is off".to_owned(),
            })
        })
    }

    pub(crate) fn snapshot(&self, frame: u64) -> Result<&Snapshot, Refusal> {
        Ok(&self.entries[self.index_of(frame)?].snapshot)
    }

    /// How the end of `frame`, on the right, differs from the end of the frame before.
    pub(crate) fn changes(&mut self, frame: u64) -> Result<&[Difference], Refusal> {
        let differences = match self.compared.take() {
            Some((compared, differences)) if compared == frame => differences,
            _ => self.compare(frame)?,
        };
        Ok(&self.compared.insert((frame, differences)).1)
    }

    fn compare(&self, frame: u64) -> Result<Vec<Difference>, Refusal> {
        let index = self.index_of(frame)?;
        if index == 0 {
            return Err(Refusal::cannot(format!("frame {frame} is the oldest, so there is none to compare it with")));
        }
        let (before, after) = (&self.entries[index - 1].snapshot, &self.entries[index].snapshot);
        if before.len().max(after.len()) > MAX_COMPARED_ENTITIES {
            return Err(Refusal::cannot(format!("changes are listed for at most {MAX_COMPARED_ENTITIES} entities")));
        }
        if self.entries[index - 1].bytes.max(self.entries[index].bytes) > MAX_COMPARED_MIB << 20 {
            return Err(Refusal::cannot(format!("changes are listed for a frame of at most {MAX_COMPARED_MIB} MiB")));
        }
        // Worlds of their own, so that the game's observers hear nothing.
        let (mut left, mut right) = (World::new(), World::new());
        left.restore(before)?;
        right.restore(after)?;
        Ok(left.diff(&right)?)
    }
}

/// Nothing can tell what a value owns on the heap, so the size of a binary save stands in for that.
fn saved_bytes(world: &World) -> usize {
    let mut counter = ByteCounter(0);
    // A world that cannot be saved may still be copied.
    _ = without_panic(|| world.save(&mut counter, Format::Binary));
    counter.0
}

struct ByteCounter(usize);

impl io::Write for ByteCounter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
