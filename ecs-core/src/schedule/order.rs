//! Puts systems in one total order: by stage, by `before` and `after`, and then as they were added.
//!
//! It is a topological sort. Of the systems whose predecessors have all been placed, it always takes the one of the
//! earliest stage that was added first, so the order is the same in every run.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::names::find_named;
use super::stage_order::rank_stages;
use crate::error::kinds::Error;
use crate::system::function::description::Description;
use crate::system::function::placement::Target;

pub(super) struct Order {
    /// Indices of the systems, in the order in which they run.
    pub(super) sequence: Vec<usize>,
    /// For each system, those of its stage that a `before` or an `after` puts ahead of it.
    pub(super) follows: Vec<Vec<usize>>,
    /// For each system, its stage's position among the stages.
    pub(super) stage_ranks: Vec<usize>,
}

pub(super) fn order(systems: &[&Description]) -> Result<Order, Error> {
    let stages: Vec<_> = systems.iter().map(|system| system.placement.stage.node()).collect();
    let stage_ranks = rank_stages(&stages)?;
    let follows = predecessors(systems, &stage_ranks)?;
    let mut followers = vec![Vec::new(); systems.len()];
    for (later, predecessors) in follows.iter().enumerate() {
        for &earlier in predecessors {
            followers[earlier].push(later);
        }
    }

    let priority = |index: usize| Reverse((stage_ranks[index], index));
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
        None => Ok(Order { sequence, follows, stage_ranks }),
        Some(blocked) => {
            let cycle = find_cycle(blocked, &follows, &blockers);
            Err(Error::OrderingCycle { systems: cycle.into_iter().map(|index| systems[index].name).collect() })
        }
    }
}

/// Works out [`Order::follows`]. A `before` or an `after` between two stages is an error if it goes against their
/// order.
fn predecessors(systems: &[&Description], stage_ranks: &[usize]) -> Result<Vec<Vec<usize>>, Error> {
    // The systems that each type stands for, as a system or as a set.
    let mut by_type: HashMap<_, Vec<_>> = HashMap::default();
    for (index, system) in systems.iter().enumerate() {
        for kind in std::iter::once(&system.id).chain(&system.placement.sets) {
            by_type.entry(kind).or_default().push(index);
        }
    }
    let members = |target: &Target, setting| match target {
        // A type that is not in this schedule constrains nothing. The compiler has checked its spelling, but not a name's.
        Target::Type(kind) => Ok(by_type.get(kind).cloned().unwrap_or_default()),
        Target::Name(name) => find_named(systems.iter().map(|system| (system.name, system.module)), name, setting)
            .map(|index| vec![index]),
    };
    let mut follows = vec![Vec::new(); systems.len()];
    for (own, system) in systems.iter().enumerate() {
        let mut pairs = Vec::new();
        for target in &system.placement.after {
            pairs.extend(members(target, "after_named")?.into_iter().map(|earlier| (earlier, own)));
        }
        for target in &system.placement.before {
            pairs.extend(members(target, "before_named")?.into_iter().map(|later| (own, later)));
        }
        for (earlier, later) in pairs {
            if stage_ranks[earlier] == stage_ranks[later] {
                follows[later].push(earlier);
            } else if stage_ranks[earlier] > stage_ranks[later] {
                let [first, second] = [earlier, later].map(|index| {
                    format!("`{}` in stage `{}`", systems[index].name, systems[index].placement.stage.node().get().name)
                });
                let reason = format!("{first} cannot run before {second}; change a stage, or the order");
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
