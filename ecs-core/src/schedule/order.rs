//! Puts systems in one total order: by stage, by `before` and `after`, and then as they were added.
//!
//! It is a topological sort. Of the systems whose predecessors have all been placed, it always takes the one of the
//! earliest stage that was added first, so the order is the same in every run.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use crate::error::kinds::Error;
use crate::system::function::description::Description;

pub(super) struct Order {
    /// Indices of the systems, in the order in which they run.
    pub(super) sequence: Vec<usize>,
    /// For each system, those of its stage that a `before` or an `after` puts ahead of it.
    pub(super) follows: Vec<Vec<usize>>,
}

pub(super) fn order(systems: &[&Description]) -> Result<Order, Error> {
    let follows = predecessors(systems)?;
    let mut followers = vec![Vec::new(); systems.len()];
    for (later, predecessors) in follows.iter().enumerate() {
        for &earlier in predecessors {
            followers[earlier].push(later);
        }
    }

    let priority = |index: usize| Reverse((systems[index].placement.stage, index));
    // For each system, how many of its predecessors are not in the sequence yet.
    let mut blockers: Vec<usize> = follows.iter().map(Vec::len).collect();
    let mut ready: BinaryHeap<_> = (0..systems.len()).filter(|&index| blockers[index] == 0).map(priority).collect();
    let mut sequence = Vec::new();
    while let Some(Reverse((_, index))) = ready.pop() {
        sequence.push(index);
        for &later in &followers[index] {
            blockers[later] -= 1;
            if blockers[later] == 0 {
                ready.push(priority(later));
            }
        }
    }
    match blockers.iter().position(|&count| count > 0) {
        None => Ok(Order { sequence, follows }),
        Some(blocked) => {
            let cycle = find_cycle(blocked, &follows, &blockers);
            Err(Error::OrderingCycle { systems: cycle.into_iter().map(|index| systems[index].name).collect() })
        }
    }
}

/// Works out [`Order::follows`]. A `before` or an `after` between two stages is an error if it goes against their
/// order.
fn predecessors(systems: &[&Description]) -> Result<Vec<Vec<usize>>, Error> {
    // The systems that each type stands for, as a system or as a set.
    let mut named: HashMap<_, Vec<_>> = HashMap::default();
    for (index, system) in systems.iter().enumerate() {
        for name in std::iter::once(&system.id).chain(&system.placement.sets) {
            named.entry(name).or_default().push(index);
        }
    }
    let mut follows = vec![Vec::new(); systems.len()];
    for (own, system) in systems.iter().enumerate() {
        // A name that is not in this schedule constrains nothing.
        let members = |name| named.get(name).into_iter().flatten().copied();
        let after = system.placement.after.iter().flat_map(members).map(|earlier| (earlier, own));
        let before = system.placement.before.iter().flat_map(members).map(|later| (own, later));
        for (earlier, later) in after.chain(before) {
            let (first, second) = (systems[earlier], systems[later]);
            if first.placement.stage == second.placement.stage {
                follows[later].push(earlier);
            } else if first.placement.stage > second.placement.stage {
                let reason = format!(
                    "`{}` in stage `{:?}` cannot run before `{}` in stage `{:?}`; change a stage, or the order",
                    first.name, first.placement.stage, second.name, second.placement.stage
                );
                return Err(Error::InvalidSystem { system: system.name, reason });
            }
        }
    }
    Ok(follows)
}

/// Finds a cycle among the systems that the sort could not place. Each of those waits for another of them, so walking
/// back from `blocked` must reach some system twice.
fn find_cycle(blocked: usize, follows: &[Vec<usize>], blockers: &[usize]) -> Vec<usize> {
    let mut path = vec![blocked];
    loop {
        let last = path[path.len() - 1];
        let next = *follows[last].iter().find(|&&earlier| blockers[earlier] > 0).expect("it is waiting for one");
        if let Some(start) = path.iter().position(|&index| index == next) {
            return path.split_off(start);
        }
        path.push(next);
    }
}
