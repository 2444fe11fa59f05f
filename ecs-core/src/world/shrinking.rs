//! The world's own part of `shrink_to_fit`.

use super::state::World;
use crate::storage::contents::StorageContents;

impl World {
    /// Gives back the memory that its entities and their derived state do not use. It runs no user code.
    pub(crate) fn shrink_contents(&mut self) {
        self.derived.shrink_to_fit(&mut self.storage);
        self.storage.shrink_to_fit();
        self.spare = StorageContents::default();
        self.cascade.queue.release_if_empty();
        self.entity_observers.shrink_to_fit();
        self.dead_targets.shrink_to_fit();
        self.unswept.fields.shrink_to_fit();
        self.link_outcomes.shrink_to_fit();
        self.removals.shrink_to_fit();
        self.failures.shrink_to_fit();
        self.shrinks += 1;
    }

    /// How many times [`Self::shrink_contents`] has been called.
    #[inline]
    pub(crate) fn shrinks(&self) -> u64 {
        self.shrinks
    }
}
