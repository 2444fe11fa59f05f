//! Puts systems in one total order: by stage, by `before` and `after`, and then as they were added.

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
    let follows = constraints(systems)?;
    let mut followers = vec![Vec::new(); systems.len()];
    for (later, earlier) in follows.iter().enumerate() {
        earlier.iter().for_each(|&earlier| followers[earlier].push(later));
    }

    let rank = |index: usize| Reverse((systems[index].placement.stage, index));
    let mut waiting: Vec<usize> = follows.iter().map(Vec::len).collect();
    let mut ready: BinaryHeap<_> = (0..systems.len()).filter(|&index| waiting[index] == 0).map(rank).collect();
    let mut sequence = Vec::new();
    while let Some(Reverse((_, index))) = ready.pop() {
        sequence.push(index);
        for &later in &followers[index] {
            waiting[later] -= 1;
            ready.extend((waiting[later] == 0).then(|| rank(later)));
        }
    }
    match waiting.iter().position(|&count| count > 0) {
        None => Ok(Order { sequence, follows }),
        Some(stuck) => {
            let cycle = cycle_behind(stuck, &follows, &waiting);
            Err(Error::OrderingCycle { systems: cycle.into_iter().map(|index| systems[index].name).collect() })
        }
    }
}

fn constraints(systems: &[&Description]) -> Result<Vec<Vec<usize>>, Error> {
    let mut named: HashMap<_, Vec<_>> = HashMap::default();
    for (index, system) in systems.iter().enumerate() {
        [&system.id]
            .into_iter()
            .chain(&system.placement.sets)
            .for_each(|name| named.entry(name).or_default().push(index));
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

/// Every system that is left waits for another that is left, so walking back must come round.
fn cycle_behind(stuck: usize, follows: &[Vec<usize>], waiting: &[usize]) -> Vec<usize> {
    let mut path = vec![stuck];
    loop {
        let last = path[path.len() - 1];
        let next = *follows[last].iter().find(|&&earlier| waiting[earlier] > 0).expect("it is waiting for one");
        if let Some(start) = path.iter().position(|&index| index == next) {
            return path.split_off(start);
        }
        path.push(next);
    }
}
