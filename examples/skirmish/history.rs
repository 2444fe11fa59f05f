//! A snapshot for each second of the last minute, to rewind to.

use std::collections::VecDeque;

use ecs_core::prelude::*;

use crate::battle::SECOND;

const KEPT: usize = 60;
const LEAST_REWIND: u32 = 2 * SECOND;

#[derive(Default)]
pub struct History {
    /// With their frames, oldest first.
    moments: VecDeque<(u32, Snapshot)>,
}

impl History {
    pub fn record(&mut self, world: &World, frame: u32) -> Result<(), Error> {
        // The explorer may have gone back.
        while self.moments.pop_back_if(|(last, _)| *last > frame).is_some() {}
        if self.moments.back().is_some_and(|&(last, _)| frame < last + SECOND) {
            return Ok(());
        }
        // The oldest gives its buffers to the newest.
        let oldest = if self.moments.len() == KEPT { self.moments.pop_front() } else { None };
        let (_, mut snapshot) = oldest.unwrap_or_default();
        world.snapshot_into(&mut snapshot)?;
        self.moments.push_back((frame, snapshot));
        Ok(())
    }

    /// Goes back a few seconds, or as far as it can.
    pub fn rewind(&mut self, world: &mut World, now: u32) -> Result<(), Error> {
        let old_enough = self.moments.partition_point(|&(frame, _)| frame + LEAST_REWIND <= now);
        self.moments.truncate(old_enough.max(1));
        self.moments.back().map_or(Ok(()), |(_, snapshot)| world.restore(snapshot))
    }

    pub fn forget(&mut self) {
        self.moments.clear();
    }
}
