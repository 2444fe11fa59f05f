//! Runs systems side by side, when they allow it and it pays.
//!
//! Two systems overlap only if neither can see what the other does, so the result is that of running
//! them in order. Timing decides only which thread does the work.

mod board;
mod costs;

use std::slice;
use std::time::Instant;

use self::board::Start;
use self::costs::{Costs, Strategy};
use crate::schedule::graph::Graph;
use crate::schedule::scheduled::{Pass, ScheduledSystem};
use crate::world::state::World;

pub(super) struct Overlap {
    graph: Graph,
    costs: Costs,
}

impl Overlap {
    /// `None` if no two of `slots` can overlap. `first` is the position of the first in its stage.
    pub(super) fn new(slots: &[ScheduledSystem], first: usize) -> Option<Self> {
        let graph = Graph::new(slots, first);
        graph.has_overlap().then(|| Self { graph, costs: Costs::new(slots.len()) })
    }

    pub(super) fn run(&mut self, slots: &mut [ScheduledSystem], world: &mut World, pass: Pass<'_>) {
        if pass.workers.threads() == 1 {
            pass.run(slots, world);
            return;
        }
        let start = match self.costs.choose(&self.graph, |index| slots[index].is_due(pass.number)) {
            Strategy::InTurn { expected } => {
                let started = Instant::now();
                pass.run(slots, world);
                return self.costs.compare(expected, started.elapsed());
            }
            Strategy::Timed => return self.time_each(slots, world, pass),
            Strategy::Watched => Start::IfStuck,
            Strategy::Threaded => Start::AtOnce,
        };
        board::run(&self.graph, slots, world, pass, start, &mut self.costs);
    }

    fn time_each(&mut self, slots: &mut [ScheduledSystem], world: &mut World, pass: Pass<'_>) {
        let mut last = Instant::now();
        for (index, slot) in slots.iter_mut().enumerate().filter(|(_, slot)| slot.is_due(pass.number)) {
            let ran = pass.run(slice::from_mut(slot), world);
            let started = std::mem::replace(&mut last, Instant::now());
            self.costs.record(index, ran.then(|| last - started));
        }
    }
}
