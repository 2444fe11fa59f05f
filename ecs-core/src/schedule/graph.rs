//! Which systems must finish before which may start.
//!
//! The graph orders every two systems that conflict, or that a `before` or an `after` joins: a path leads from the
//! earlier to the later. Two systems with no path between them may run side by side. No edge is implied by the others.

#[cfg(feature = "parallel")]
use std::sync::Arc;

use super::scheduled::ScheduledSystem;
#[cfg(feature = "parallel")]
use crate::check::term::Mode;
#[cfg(feature = "parallel")]
use crate::query::access::Access;

/// The graph of a group of consecutive systems, which are known by their index in the group.
pub(super) struct Graph {
    waits_for: Vec<Vec<usize>>,
    unblocks: Vec<Vec<usize>>,
    /// What each system borrows, by which the group is recognised.
    #[cfg(feature = "parallel")]
    accesses: Vec<Arc<Access>>,
    /// Whether a system takes `&mut World`.
    #[cfg(feature = "parallel")]
    writes_world: bool,
}

impl Graph {
    /// `first` is the position in its stage of the first of `systems`.
    pub(super) fn new(systems: &[ScheduledSystem], first: usize) -> Self {
        let mut graph = Self {
            waits_for: vec![Vec::new(); systems.len()],
            unblocks: vec![Vec::new(); systems.len()],
            #[cfg(feature = "parallel")]
            accesses: systems.iter().map(|scheduled| scheduled.system.access().clone()).collect(),
            #[cfg(feature = "parallel")]
            writes_world: systems.iter().any(|scheduled| scheduled.system.access().world() == Some(Mode::Write)),
        };
        // For each system, a bit for each of those from which a path leads to it.
        let mut ancestors_of: Vec<Vec<u64>> = Vec::new();
        for (later, scheduled) in systems.iter().enumerate() {
            let mut ancestors = vec![0; later.div_ceil(64)];
            // Nearest first, so that a system which a path already joins gets no edge of its own.
            for earlier in (0..later).rev() {
                let (word, bit) = (earlier / 64, 1 << (earlier % 64));
                if ancestors[word] & bit != 0 {
                    continue;
                }
                let must_wait = scheduled.follows.contains(&(first + earlier))
                    || scheduled.system.access().conflicts_with(systems[earlier].system.access());
                if must_wait {
                    graph.waits_for[later].push(earlier);
                    graph.unblocks[earlier].push(later);
                    ancestors[word] |= bit;
                    for (own, inherited) in ancestors.iter_mut().zip(&ancestors_of[earlier]) {
                        *own |= inherited;
                    }
                }
            }
            ancestors_of.push(ancestors);
        }
        graph
    }

    /// The systems that have an edge to this one, nearest first.
    pub(super) fn waits_for(&self, index: usize) -> &[usize] {
        &self.waits_for[index]
    }

    /// The systems to which this one has an edge.
    pub(super) fn unblocks(&self, index: usize) -> &[usize] {
        &self.unblocks[index]
    }

    /// Whether any two systems may run side by side, which is so unless each waits for the one before it.
    #[cfg(feature = "parallel")]
    pub(super) fn has_overlap(&self) -> bool {
        self.waits_for.iter().enumerate().skip(1).any(|(index, earlier)| earlier.first() != Some(&(index - 1)))
    }

    /// Whether this graph was made from `systems`, and none of them takes `&mut World`, with which it could replace the
    /// world.
    #[cfg(feature = "parallel")]
    pub(super) fn can_run_in_parallel(&self, systems: &[ScheduledSystem]) -> bool {
        let given = systems.iter().map(|scheduled| Arc::as_ptr(scheduled.system.access()));
        !self.writes_world && given.eq(self.accesses.iter().map(Arc::as_ptr))
    }
}
