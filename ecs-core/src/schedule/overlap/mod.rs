//! Runs systems side by side, when their borrows allow it and it saves time.
//!
//! Two systems overlap only if neither can see what the other does, so the result is that of running
//! them in order. Timing decides only which thread does the work.

mod board;
mod costs;

use std::time::Instant;

use self::board::StartHelpers;
use self::costs::{Costs, Strategy};
use crate::schedule::graph::Graph;
use crate::schedule::scheduled::{Pass, ScheduledSystem};
use crate::world::state::World;

/// What is kept from frame to frame for a group of consecutive systems, of which some may run side by side.
pub(super) struct Overlap {
    graph: Graph,
    costs: Costs,
}

impl Overlap {
    /// `None` if no two of `systems` can overlap. `first` is the position of the first in its stage.
    pub(super) fn new(systems: &[ScheduledSystem], first: usize) -> Option<Self> {
        let graph = Graph::new(systems, first);
        graph.has_overlap().then(|| Self { graph, costs: Costs::new(systems.len()) })
    }

    /// Runs one pass over `systems`, which are those that were given to `new`.
    pub(super) fn run(&mut self, systems: &mut [ScheduledSystem], world: &mut World, pass: Pass<'_>) {
        if pass.workers.threads() == 1 {
            pass.run(systems, world);
            return;
        }
        let start = match self.costs.choose(&self.graph, |index| systems[index].is_due) {
            Strategy::Serial { expected } => {
                let started = Instant::now();
                pass.run(systems, world);
                return self.costs.record_total(expected, started.elapsed());
            }
            Strategy::SerialTimed => return self.time_each(systems, world, pass),
            Strategy::Unmeasured => StartHelpers::AfterLongSystem,
            Strategy::Parallel => StartHelpers::AtOnce,
        };
        board::run(&self.graph, systems, world, pass, start, &mut self.costs);
    }

    /// Runs the systems one after another, and records how long each takes.
    fn time_each(&mut self, systems: &mut [ScheduledSystem], world: &mut World, pass: Pass<'_>) {
        for (index, scheduled) in systems.iter_mut().enumerate().filter(|(_, scheduled)| scheduled.is_due) {
            self.costs.record(index, pass.run_timed(scheduled, world));
        }
    }
}
