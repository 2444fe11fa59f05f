//! How the values differ from the graph since the last sync, for readers alone.
//!
//! A sync works from the values and never from this, so reading cannot change an event or an order.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::graph::Link;
use super::ops::Named;
use crate::identity::entity::Entity;

#[derive(Default)]
pub(super) struct Overlay {
    /// Target, source and field of the links that plain writes have made. That ranks them by source.
    pub(super) made: BTreeSet<(Entity, Entity, u16)>,
    /// The same for those that they have ended.
    pub(super) ended: HashSet<(Entity, Entity, u16)>,
    /// What each source has in the two.
    by_source: HashMap<Entity, Vec<Named>>,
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
            self.ended.remove(&(target, source, field));
        }
    }

    /// Records how `named` differs from `links`. Both are in order.
    pub(super) fn record(&mut self, source: Entity, links: &[Link], named: &[Named]) {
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
        }
    }
}
