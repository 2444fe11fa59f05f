//! One component type's graph, and which of its sources may have come to differ from it.
//!
//! The store is told of a structural change at once, and of plain writes through the change log. A written range of
//! rows is compared with the graph in a typed loop. The few sources that may differ are *suspects* until a sync has
//! looked at them.

use std::ops::Range;

use super::comparison::Comparison;
use super::graph::Graph;
use super::link_list::Difference;
use super::ops::LinkOps;
use super::overlay::Overlay;
use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::storage::change_log::history::Written;
use crate::storage::change_log::log::Aspect;
use crate::storage::store::Storage;
use crate::storage::subscriber::Subscriber;
use crate::util::bit_set::BitSet;
use crate::util::panics::Panics;

#[derive(Default)]
pub(super) struct Unsynced {
    /// The slots of the sources whose values may differ from the graph. No other source's does.
    pub(super) suspects: BitSet,
    /// Those of them that the overlay has not looked at since they were written.
    unread: BitSet,
    overlay: Overlay,
}

impl Unsynced {
    pub(super) fn clear(&mut self) {
        self.suspects.clear();
        self.unread.clear();
        if !self.overlay.is_empty() {
            self.overlay = Overlay::default();
        }
    }

    #[inline]
    fn suspect(&mut self, slot: u32) {
        self.suspects.insert(slot);
        self.unread.insert(slot);
    }

    fn add_written(&mut self, written: &Written, ops: &LinkOps, graph: &Graph, storage: &Storage, panics: &mut Panics) {
        for (table, rows) in &written.ranges {
            let slots = || storage.table(*table).entities()[rows.clone()].iter().map(|entity| entity.slot());
            // A suspect that equals the graph again must leave the overlay too.
            if !self.overlay.is_empty() {
                slots().filter(|&slot| self.suspects.contains(slot)).for_each(|slot| self.unread.insert(slot));
            }
            if panics.catch(|| ops.compare(storage, graph, *table, rows.clone(), &mut self.unread)).is_none() {
                slots().for_each(|slot| self.unread.insert(slot));
            }
        }
        if !written.ranges.is_empty() {
            self.suspects.add_all(&self.unread);
        }
        written.slots.iter().for_each(|&slot| self.suspect(slot));
    }
}

pub(crate) struct LinkStore {
    pub(crate) info: &'static ComponentInfo,
    pub(crate) ops: &'static LinkOps,
    pub(crate) graph: Graph,
    pub(super) unsynced: Subscriber<Unsynced>,
    pub(super) comparison: Comparison,
    /// Kept only for its buffer.
    pub(super) spare_targets: Vec<Entity>,
}

impl LinkStore {
    pub(crate) fn new(info: &'static ComponentInfo, ops: &'static LinkOps, storage: &mut Storage) -> Self {
        let unsynced = Subscriber::new(storage, &[info], Aspect::Links, Unsynced::default());
        Self {
            info,
            ops,
            graph: Graph::new(ops.fields),
            unsynced,
            comparison: Comparison::default(),
            spare_targets: Vec::new(),
        }
    }

    /// Catches up with the plain writes, for a reader. A panic in the user's `EntityLinks` goes on from here.
    #[inline]
    pub(super) fn read<'a>(&'a self, storage: &'a Storage) -> &'a Unsynced {
        self.unsynced.read(storage, |unsynced, written| self.catch_up_for_readers(unsynced, written, storage))
    }

    /// How the values differ from the graph.
    #[inline]
    pub(super) fn overlay<'a>(&'a self, storage: &'a Storage) -> &'a Overlay {
        &self.read(storage).overlay
    }

    #[cold]
    fn catch_up_for_readers(&self, unsynced: &mut Unsynced, written: &Written, storage: &Storage) {
        let (mut panics, mut comparison) = (Panics::default(), Comparison::default());
        unsynced.add_written(written, self.ops, &self.graph, storage, &mut panics);
        panics.resume();
        // After a panic they are all still unread, and the next reader starts again.
        for (source, _) in unsynced.unread.iter().filter_map(|slot| storage.occupant(slot)) {
            comparison.run(self.ops, &self.graph, source, storage.value(source, self.info).as_ref());
            unsynced.overlay.record(source, &comparison.differences);
        }
        unsynced.unread.clear();
        unsynced.overlay.skip_ended(&self.graph);
    }

    #[inline(always)]
    pub(crate) fn suspects(&mut self, storage: &Storage, panics: &mut Panics) -> &BitSet {
        let (ops, graph) = (self.ops, &self.graph);
        &self
            .unsynced
            .update(storage, |unsynced, written| unsynced.add_written(written, ops, graph, storage, panics))
            .suspects
    }

    /// The sources whose links a plain write has changed, in order. The other suspects are cleared.
    pub(crate) fn changed_sources(&mut self, storage: &Storage, panics: &mut Panics) -> Vec<Entity> {
        let mut changed = Vec::new();
        for slot in self.suspects(storage, panics).iter().collect::<Vec<_>>() {
            match storage.occupant(slot) {
                Some((source, _)) if self.check_suspect(storage, source, panics) => changed.push(source),
                Some(_) => {}
                None => self.clear_slot(slot),
            }
        }
        changed
    }

    /// Tells whether a link has begun or ended. If none has, the source is no longer a suspect.
    #[inline(never)]
    fn check_suspect(&mut self, storage: &Storage, source: Entity, panics: &mut Panics) -> bool {
        let value = storage.value(source, self.info);
        let is_readable = panics.catch(|| self.comparison.run(self.ops, &self.graph, source, value.as_ref())).is_some();
        if !is_readable || self.comparison.differences.iter().any(Difference::changes_link) {
            return true;
        }
        // Only the order or the repeats have changed. Noting that lets the next comparison be quick.
        for field in self.ops.followed() {
            let named = &self.comparison.named[usize::from(field)];
            if self.graph.outgoing(field).named(source, &mut None) == Some(named) {
                continue;
            }
            let outgoing = self.graph.outgoing_mut(field);
            outgoing.begin_update(source, named.len());
            for difference in self.comparison.differences.iter().filter(|difference| difference.field == field) {
                outgoing.set_count(source, difference.target, difference.after);
            }
            outgoing.end_update(source, named, 0);
        }
        self.clear_suspect(source);
        false
    }

    #[inline]
    pub(super) fn clear_suspect(&mut self, source: Entity) {
        self.clear_slot(source.slot());
        self.unsynced.get_mut().overlay.forget(source);
    }

    #[inline]
    fn clear_slot(&mut self, slot: u32) {
        let unsynced = self.unsynced.get_mut();
        if unsynced.suspects.remove(slot) {
            unsynced.unread.remove(slot);
        }
    }

    /// The source and field of each link that waited for `target` to be spawned.
    #[inline]
    pub(crate) fn establish_links_to(&mut self, target: Entity) -> Vec<(Entity, u16)> {
        if !self.graph.has_unannounced() {
            return Vec::new();
        }
        let mut sources: Vec<_> =
            self.graph.incoming().sources_of(target).iter().filter_map(|entry| entry.get()).collect();
        sources.retain(|&(source, field)| self.graph.announce(source, (field, target)));
        sources
    }

    /// Forgets a source whose component has gone.
    #[inline]
    pub(crate) fn remove_source(&mut self, source: Entity) {
        self.clear_suspect(source);
        self.graph.remove_source(source);
    }

    /// How many dead targets have been cut from the field's list and are still in the value. `None` if it has no list.
    #[inline]
    pub(crate) fn cut_count(&self, source: Entity, field: u16) -> Option<usize> {
        self.graph.outgoing(field).cut_count(source)
    }

    /// Drops those from the value, and tells whether it could.
    pub(crate) fn sweep(&mut self, storage: &mut Storage, source: Entity, field: u16) -> bool {
        let mut dead = Vec::new();
        self.graph.outgoing_mut(field).take_cut(source, &mut dead);
        dead.is_empty() || self.ops.drop_links(storage, source, field, &dead)
    }

    /// Empties the links of a dead target's sources in one typed loop, if that is all that their fields ask for and no
    /// value has been written since the last sync. It takes what it has dealt with off `entries`, and stops at a source
    /// whose link cannot be emptied, which it gives.
    #[inline]
    pub(crate) fn clear_sources(
        &mut self,
        storage: &mut Storage,
        dead: Entity,
        entries: &mut Range<usize>,
        panics: &mut Panics,
    ) -> Option<Entity> {
        let clear = self.ops.clear_sources.filter(|_| self.suspects(storage, panics).is_empty())?;
        if panics.catch(|| clear(storage, &mut self.graph, dead, entries)) == Some(true) {
            return None;
        }
        self.graph.incoming().entry(entries.start - 1).get().map(|(source, _)| source)
    }

    /// Starts to load what the death of a target needs of its first sources, so that those cache misses overlap.
    #[inline]
    pub(crate) fn prefetch_sources(&self, storage: &Storage, entries: Range<usize>) {
        const AHEAD: usize = 32;
        let entries = self.graph.incoming().entries(entries);
        let entries = &entries[..entries.len().min(AHEAD)];
        for entry in entries {
            if let Some((source, field)) = entry.get() {
                storage.prefetch_location(source);
                self.graph.outgoing(field).prefetch(source);
            }
        }
        storage.prefetch_values(self.info, entries.iter().filter_map(|entry| Some(entry.get()?.0)));
    }
}
