//! How the values differ from the graph since the last sync, for readers alone.
//!
//! A sync works from the values and never from this, so reading cannot change an event or an order.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::graph::{FieldTarget, Graph};
use super::incoming::SourceEntry;
use super::link_list::Difference;
use crate::entity::id::Entity;

#[derive(Default)]
pub(super) struct Overlay {
    /// Target, source and field of the links that plain writes have made. That ranks them by source.
    pub(super) made: BTreeSet<(Entity, Entity, u16)>,
    /// The same for those that they have ended.
    pub(super) ended: HashSet<(Entity, Entity, u16)>,
    /// What each source has in the two.
    by_source: HashMap<Entity, Vec<FieldTarget>>,
    /// For a target, the entry up to which all its links have ended. Without it, a loop that empties
    /// the first source until none is left would pass over them all each time.
    ended_until: HashMap<Entity, (Entity, u16)>,
    /// The targets that have lost a link since `ended_until` was advanced.
    shortened: Vec<Entity>,
}

impl Overlay {
    #[inline]
    pub(super) fn forget(&mut self, source: Entity) {
        if !self.by_source.is_empty() {
            self.forget_recorded(source);
        }
    }

    fn forget_recorded(&mut self, source: Entity) {
        for (field, target) in self.by_source.remove(&source).unwrap_or_default() {
            self.made.remove(&(target, source, field));
            if self.ended.remove(&(target, source, field)) {
                self.ended_until.remove(&target);
            }
        }
    }

    /// Records how the source's value differs from the graph.
    pub(super) fn record(&mut self, source: Entity, differences: &[Difference]) {
        self.forget(source);
        for &Difference { field, target, after, .. } in
            differences.iter().filter(|difference| difference.changes_link())
        {
            self.by_source.entry(source).or_default().push((field, target));
            if after > 0 {
                self.made.insert((target, source, field));
            } else {
                self.ended.insert((target, source, field));
                self.shortened.push(target);
            }
        }
    }

    /// Whether the graph is right as it is.
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.by_source.is_empty()
    }

    /// The target's entries in the graph, less some at the front that have ended.
    #[inline]
    pub(super) fn entries<'g>(&self, graph: &'g Graph, target: Entity) -> &'g [SourceEntry] {
        let rest =
            self.ended_until.get(&target).and_then(|&(source, field)| graph.sources_after(target, source, field));
        rest.unwrap_or_else(|| graph.incoming().sources_of(target))
    }

    /// Ends a round of [`Self::record`].
    pub(super) fn skip_ended(&mut self, graph: &Graph) {
        self.shortened.sort_unstable();
        self.shortened.dedup();
        while let Some(target) = self.shortened.pop() {
            let entries = self.entries(graph, target).iter().filter_map(|entry| entry.get());
            let last = entries.take_while(|&(source, field)| self.ended.contains(&(target, source, field))).last();
            if let Some(entry) = last {
                self.ended_until.insert(target, entry);
            }
        }
    }
}
