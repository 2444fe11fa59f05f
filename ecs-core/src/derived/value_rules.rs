//! Checks the rules that depend on values, for many entities together, before any is in a world.

use foldhash::HashMap;

use super::by_component::ByComponent;
use super::index::{Index, IndexOps, ValueSet};
use super::links::graph::FieldTarget;
use super::links::ops::LinkOps;
use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::storage::store::Storage;
use crate::util::erased::ErasedSlice;
use crate::util::grow::position_or_push;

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
    seen: Vec<(&'static ComponentInfo, ValueSet)>,
    edges: Vec<Edges>,
    named: Vec<FieldTarget>,
}

pub(crate) fn is_unique(info: &'static ComponentInfo) -> bool {
    IndexOps::find_unique(info).is_some()
}

#[inline]
pub(crate) fn has_acyclic_link(component: &ComponentInfo) -> bool {
    component.declaration.links.iter().any(|field| field.acyclic)
}

impl ValueRules {
    /// Checks that no `unique` value is in the world that has these indexes, or has been here before.
    pub(crate) fn add_values(
        &mut self,
        info: &'static ComponentInfo,
        values: ErasedSlice<'_>,
        indexes: &ByComponent<Index>,
        storage: &Storage,
    ) -> Result<(), Error> {
        let Some(ops) = IndexOps::find_unique(info) else { return Ok(()) };
        let place = position_or_push(&mut self.seen, |(seen, _)| *seen == info, || (info, (ops.new_value_set)()));
        for value in (0..values.len()).map(|row| values.row(row)) {
            let holder = indexes.get(info.id()).and_then(|index| index.group(storage, value).next());
            if holder.is_some() || !self.seen[place].1(value) {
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
                let place = position_or_push(
                    &mut self.edges,
                    |edges| edges.info == info && edges.field == field.name,
                    || Edges { info, field: field.name, acyclic: Vec::new(), exclusive: Vec::new() },
                );
                if field.acyclic {
                    self.edges[place].acyclic.push((source, target));
                }
                if field.exclusive {
                    self.edges[place].exclusive.push((source, target));
                }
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

/// A link that is part of a loop, found by a depth-first search that keeps its own stack.
fn link_in_loop(edges: &mut [(Entity, Entity)]) -> Option<(Entity, Entity)> {
    #[derive(Clone, Copy)]
    enum Visit {
        NotYet,
        OnPath,
        Done,
    }

    // Where every link leads to an earlier entity, as a new hierarchy's do, none can lead back.
    if edges.iter().all(|(source, target)| target < source) {
        return None;
    }
    edges.sort_unstable();
    let mut sources: HashMap<_, _> =
        edges.chunk_by(|a, b| a.0 == b.0).map(|links| (links[0].0, (links, Visit::NotYet))).collect();
    // Each source on the way, with the links that are left of it. The first stands for a link to every source.
    let starts: Vec<_> = edges.iter().map(|&(source, _)| (source, source)).collect();
    let mut path = vec![(None, starts.iter())];
    while let Some((source, links)) = path.last_mut() {
        let Some(&link @ (_, target)) = links.next() else {
            if let Some((_, visit)) = source.and_then(|source| sources.get_mut(&source)) {
                *visit = Visit::Done;
            }
            path.pop();
            continue;
        };
        match sources.get_mut(&target) {
            Some((_, Visit::OnPath)) => return Some(link),
            Some((links, visit @ Visit::NotYet)) => {
                *visit = Visit::OnPath;
                path.push((Some(target), links.iter()));
            }
            Some((_, Visit::Done)) | None => {}
        }
    }
    None
}
