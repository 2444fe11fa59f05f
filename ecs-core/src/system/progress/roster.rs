//! What an owner is: its name, its systems, and what each of its marks means. A roster never changes.

use std::borrow::Cow;

use foldhash::HashMap;

use super::marks::MarkKind;

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum OwnerKind {
    Named(String),
    Unnamed,
    /// A schedule in a save of format 1, which knew it only by the place of its clock in a list.
    Format1 {
        place: usize,
    },
    /// A function outside any schedule.
    Function,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct SystemName {
    pub(crate) name: Cow<'static, str>,
    pub(crate) module: Cow<'static, str>,
}

pub(crate) struct Roster {
    pub(crate) kind: OwnerKind,
    pub(crate) systems: Vec<SystemName>,
    /// For each mark, the index of its system and its kind. A system's own marks come before its conditions'.
    pub(crate) marks: Vec<(usize, MarkKind)>,
}

impl Roster {
    pub(crate) fn empty(kind: OwnerKind) -> Self {
        Self { kind, systems: Vec::new(), marks: Vec::new() }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        if let OwnerKind::Named(name) = &self.kind { Some(name) } else { None }
    }

    /// For each of its systems, the index of the same one in `other`. That has the same name and module, or failing that,
    /// as after a move to another module, the same name.
    pub(super) fn pair_systems(&self, other: &Self) -> Vec<Option<usize>> {
        let mut unpaired: HashMap<&str, Vec<usize>> = HashMap::default();
        for (index, system) in other.systems.iter().enumerate() {
            unpaired.entry(&system.name).or_default().push(index);
        }
        let mut pairs = vec![None; self.systems.len()];
        for needs_same_module in [true, false] {
            for (system, pair) in self.systems.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
                let Some(namesakes) = unpaired.get_mut(&*system.name) else { continue };
                let fits = |&index: &usize| !needs_same_module || other.systems[index].module == system.module;
                *pair = namesakes.iter().position(fits).map(|found| namesakes.remove(found));
            }
        }
        pairs
    }

    /// For each of its marks, the index of the same one in `other`. A system's marks of one kind go by their order.
    pub(super) fn pair_marks(&self, other: &Self) -> Vec<Option<usize>> {
        let systems = self.pair_systems(other);
        let mut unpaired = vec![Vec::new(); other.systems.len()];
        for (index, &(system, kind)) in other.marks.iter().enumerate() {
            unpaired[system].push((index, kind));
        }
        let pair = |&(system, kind): &(usize, MarkKind)| {
            let marks = &mut unpaired[systems[system]?];
            marks.iter().position(|(_, its_kind)| *its_kind == kind).map(|found| marks.remove(found).0)
        };
        self.marks.iter().map(pair).collect()
    }

    /// How well it fits the `stored` roster of a schedule. `None` if it has fewer than half of those systems.
    pub(super) fn likeness(&self, stored: &Self) -> Option<Likeness> {
        let pairs = self.pair_systems(stored);
        let shared = pairs.iter().flatten().count();
        let is_unmoved =
            |(system, pair): (&SystemName, &Option<usize>)| pair.is_some_and(|pair| stored.systems[pair] == *system);
        let likeness = Likeness {
            has_same_systems: shared == self.systems.len() && shared == stored.systems.len(),
            unmoved: self.systems.iter().zip(&pairs).filter(|&pair| is_unmoved(pair)).count(),
            shared,
        };
        let systems_are_known = !matches!(stored.kind, OwnerKind::Format1 { .. });
        let is_alike = likeness.has_same_systems || (shared > 0 && 2 * shared >= stored.systems.len());
        (systems_are_known && is_alike).then_some(likeness)
    }

    /// Whether the two have the same systems, of the same modules.
    pub(super) fn is_twin_of(&self, other: &Self) -> bool {
        self.systems.len() == other.systems.len()
            && self.likeness(other).is_some_and(|likeness| likeness.unmoved == self.systems.len())
    }
}

/// A greater one is a better fit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Likeness {
    has_same_systems: bool,
    /// How many of the shared systems are of the same module in both.
    unmoved: usize,
    shared: usize,
}
