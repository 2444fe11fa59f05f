//! Which systems must finish before which may start.

use super::scheduled::ScheduledSystem;

/// Orders every pair of systems that conflict or that `before` or `after` joins, directly or not.
/// Edges run from earlier systems to later ones, and none is implied by the others.
pub(super) struct Graph {
    pub(super) waits_for: Vec<Vec<usize>>,
    pub(super) unblocks: Vec<Vec<usize>>,
}

impl Graph {
    pub(super) fn new(slots: &[ScheduledSystem], first: usize) -> Self {
        let mut graph = Self { waits_for: vec![Vec::new(); slots.len()], unblocks: vec![Vec::new(); slots.len()] };
        // For each system, a bit for each that is known to finish before it.
        let mut behind: Vec<Vec<u64>> = Vec::new();
        for (later, slot) in slots.iter().enumerate() {
            let mut known = vec![0; later.div_ceil(64)];
            for earlier in (0..later).rev() {
                let (word, bit) = (earlier / 64, 1 << (earlier % 64));
                let is_needed = || {
                    slot.follows.contains(&(first + earlier))
                        || slot.system.access().conflicts_with(slots[earlier].system.access())
                };
                if known[word] & bit == 0 && is_needed() {
                    graph.waits_for[later].push(earlier);
                    graph.unblocks[earlier].push(later);
                    known[word] |= bit;
                    known.iter_mut().zip(&behind[earlier]).for_each(|(known, more)| *known |= more);
                }
            }
            behind.push(known);
        }
        graph
    }

    /// Whether it is anything but one chain.
    #[cfg(feature = "parallel")]
    pub(super) fn has_overlap(&self) -> bool {
        self.waits_for.iter().enumerate().skip(1).any(|(index, earlier)| earlier.first() != Some(&(index - 1)))
    }
}
