//! Finding the frame and the types in which two peers differ.
//!
//! GGRS sends each checksum once, so where packets are lost, two peers first hear of a desync at different frames. To agree
//! on one, they exchange the checksums of all the frames that they have kept.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use ggrs::Frame;
use serde::{Deserialize, Serialize};

/// One peer's checksum of each type in each confirmed frame that it has kept, from
/// [`Rollback::checksums`](crate::Rollback::checksums). Send it to the other peer, which must have the same release.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksums {
    frames: Vec<Frame>,
    /// A sum for each of `frames`, so that a name is sent only once. It is 0, or past the end, where a frame lacks the type.
    by_type: BTreeMap<String, Vec<u64>>,
}

impl Checksums {
    pub(crate) fn new() -> Self {
        Self { frames: Vec::new(), by_type: BTreeMap::new() }
    }

    /// Adds a frame that is later than the others.
    pub(crate) fn push(&mut self, frame: Frame, by_type: BTreeMap<&str, u64>) {
        for (name, sum) in by_type {
            let sums = self.by_type.entry(name.to_owned()).or_default();
            sums.resize(self.frames.len(), 0);
            sums.push(sum);
        }
        self.frames.push(frame);
    }

    fn sum(&self, name: &str, index: usize) -> u64 {
        self.by_type.get(name).and_then(|sums| sums.get(index)).copied().unwrap_or(0)
    }

    /// The earliest frame that both have and that differs.
    pub(crate) fn first_desync(&self, other: &Self) -> Option<Desync> {
        let names: BTreeSet<_> = self.by_type.keys().chain(other.by_type.keys()).collect();
        self.frames.iter().enumerate().find_map(|(index, &frame)| {
            let other_index = other.frames.iter().position(|&other_frame| other_frame == frame)?;
            let differing = names.iter().filter(|name| self.sum(name, index) != other.sum(name, other_index));
            let types: Vec<_> = differing.map(|&name| name.clone()).collect();
            (!types.is_empty()).then_some(Desync { frame, types })
        })
    }
}

/// Where two peers differ, from [`Rollback::find_desync`](crate::Rollback::find_desync). `Display` prints it on a line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Desync {
    /// The earliest frame that both have kept, and at whose start their worlds differ.
    pub frame: Frame,
    /// The components and resources that differ, in order of name, as `World::checksum_by_type` names them.
    pub types: Vec<String>,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the peers differ at the start of frame {}, in `{}`", self.frame, self.types.join("`, `"))
    }
}
