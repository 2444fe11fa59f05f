//! How the values differ from the graph since the last sync, for readers alone.
//!
//! A sync works from the values and never from this, so reading cannot change an event or an order.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::graph::{FieldTarget, Graph, Link, SourceEntry};
use crate::entity::id::Entity;

#[derive(Default)]
pub(super) struct Overlay {
    /// Target, source and field of the links that plain writes have made. That ranks them by source.
    pub(super) made: BTreeSet<(Entity, Entity, u16)>,
    /// The same for those that they have ended.
    pub(super) ended: HashSet<(Entity, Entity, u16)>,
    /// What each source has in the two.
    by_source: HashMap<Entity, Vec<FieldTarget>>,
    /// For a target, an entry up to which all its links have ended. Without it, a loop that empties
    /// the first source until none is left would pass over them all each time.
    passed: HashMap<Entity, (Entity, u16)>,
    /// The targets that have lost a link since `passed` was advanced.
    losers: Vec<Entity>,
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
                self.passed.remove(&target);
            }
        }
    }

    /// Records how `named` differs from `links`. Both are in order.
    pub(super) fn record(&mut self, source: Entity, links: &[Link], named: &[FieldTarget]) {
        self.forget(source);
        if links.iter().map(Link::named).eq(named.iter().copied()) {
            return;
        }
        let differences = self.by_source.entry(source).or_default();
        for &(field, target) in named.iter().filter(|named| links.binary_search_by_key(*named, Link::named).is_err()) {
            self.made.insert((target, source, field));
            differences.push((field, target));
        }
        for link in links.iter().filter(|link| named.binary_search(&link.named()).is_err()) {
            self.ended.insert((link.target, source, link.field));
            differences.push(link.named());
            self.losers.push(link.target);
        }
    }

    /// The target's entries in the graph, less some at the front that have ended.
    #[inline]
    pub(super) fn entries<'g>(&self, graph: &'g Graph, target: Entity) -> &'g [SourceEntry] {
        let rest = self.passed.get(&target).and_then(|&entry| graph.sources_after(target, entry));
        rest.unwrap_or_else(|| graph.sources_of(target))
    }

    /// Ends a round of [`Self::record`].
    pub(super) fn pass_ended(&mut self, graph: &Graph) {
        self.losers.sort_unstable();
        self.losers.dedup();
        while let Some(target) = self.losers.pop() {
            let entries = self.entries(graph, target).iter().flatten();
            let last = entries.take_while(|&&(source, field)| self.ended.contains(&(target, source, field))).last();
            self.passed.extend(last.map(|&entry| (target, entry)));
        }
    }
}
