//! Checks the rules that depend on values, for many entities together, before any is in a world.

use foldhash::HashMap;

use super::by_component::ByComponent;
use super::index::{Index, IndexOps};
use super::links::graph::FieldTarget;
use super::links::ops::LinkOps;
use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::util::erased::ErasedSlice;

/// The links of one field, each as a source and a target.
struct Edges {
    info: &'static ComponentInfo,
    field: &'static str,
    acyclic: Vec<(Entity, Entity)>,
    exclusive: Vec<(Entity, Entity)>,
}

#[derive(Default)]
pub(crate) struct ValueRules {
    /// The `unique` values so far.
    seen: Vec<Index>,
    edges: Vec<Edges>,
    named: Vec<FieldTarget>,
}

pub(crate) fn is_unique(info: &'static ComponentInfo) -> bool {
    IndexOps::find(info).is_some_and(|ops| ops.unique)
}

impl ValueRules {
    /// Checks that no `unique` value is in `world`, or has been here before.
    pub(crate) fn add_values(
        &mut self,
        info: &'static ComponentInfo,
        values: ErasedSlice<'_>,
        world: Option<&ByComponent<Index>>,
    ) -> Result<(), Error> {
        let Some(ops) = IndexOps::find(info).filter(|ops| ops.unique) else { return Ok(()) };
        let place = self.seen.iter().position(|seen| seen.info == info).unwrap_or_else(|| {
            self.seen.push(Index::new(info, ops));
            self.seen.len() - 1
        });
        for value in (0..values.len()).map(|row| values.row(row)) {
            let holder = world.and_then(|indexes| indexes.get(info.id())?.group(value).next());
            if holder.is_some() || !self.seen[place].prepare_value(Some(value)) {
                return Err(Error::DuplicateValue { component: info.name(), holder });
            }
        }
        Ok(())
    }

    /// Notes the links that have a rule. `sources` has the holder of each value.
    pub(crate) fn add_links(&mut self, info: &'static ComponentInfo, values: ErasedSlice<'_>, sources: &[Entity]) {
        let Some(ops) =
            LinkOps::find(info).filter(|ops| ops.fields.iter().any(|field| field.acyclic || field.exclusive))
        else {
            return;
        };
        for (row, &source) in sources.iter().enumerate() {
            ops.read_value(values.row(row), &mut self.named);
            for &(field, target) in self.named.iter().filter(|(_, target)| *target != Entity::DANGLING) {
                let field = ops.field(field);
                let place = self.edges.iter().position(|edges| edges.info == info && edges.field == field.name);
                let place = place.unwrap_or_else(|| {
                    self.edges.push(Edges { info, field: field.name, acyclic: Vec::new(), exclusive: Vec::new() });
                    self.edges.len() - 1
                });
                self.edges[place].acyclic.extend(field.acyclic.then_some((source, target)));
                self.edges[place].exclusive.extend(field.exclusive.then_some((source, target)));
            }
        }
    }

    pub(crate) fn check_loops(&mut self) -> Result<(), Error> {
        self.edges.iter_mut().try_for_each(|edges| match link_in_loop(&mut edges.acyclic) {
            Some((entity, target)) => Err(Error::LinkCycle { entity, target, component: edges.info.name() }),
            None => Ok(()),
        })
    }

    /// An exclusive link's component, and a target that has two sources.
    #[cfg(feature = "serde")]
    pub(crate) fn shared_target(&mut self) -> Option<(&'static ComponentInfo, Entity)> {
        self.edges.iter_mut().find_map(|edges| {
            edges.exclusive.sort_unstable_by_key(|&(_, target)| target);
            edges.exclusive.windows(2).find(|pair| pair[0].1 == pair[1].1).map(|pair| (edges.info, pair[0].1))
        })
    }
}

/// A depth-first search, as a loop. It has found one when it comes to a source that it is still inside.
fn link_in_loop(edges: &mut [(Entity, Entity)]) -> Option<(Entity, Entity)> {
    edges.sort_unstable();
    // By source: its first edge, and whether the search has entered it and has left it.
    let mut sources: HashMap<_, _> =
        edges.iter().enumerate().rev().map(|(index, edge)| (edge.0, (index, false, false))).collect();
    let mut path = Vec::new();
    for &(start, _) in &*edges {
        let mut next = Some((start, start));
        while let Some(edge @ (_, target)) = next.take() {
            match sources.get_mut(&target) {
                Some((_, true, false)) => return Some(edge),
                Some((first, entered @ false, _)) => {
                    *entered = true;
                    path.push((target, *first));
                }
                _ => {}
            }
            while let (None, Some((source, index))) = (next, path.last_mut()) {
                next = edges.get(*index).copied().filter(|edge| edge.0 == *source);
                *index += 1;
                if next.is_none() {
                    sources.entry(*source).and_modify(|state| state.2 = true);
                    path.pop();
                }
            }
        }
    }
    None
}
