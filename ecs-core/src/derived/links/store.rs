//! Keeps one component type's graph in step with its values, and says what changed.
//!
//! The store is told of a structural change at once, and of plain writes through the change log. A written range of
//! rows is compared with the graph in a typed loop. The few sources that may differ are *suspects* until a sync has
//! looked at them.

use std::ops::Range;

use super::change::{LinkChange, LinkOutcome};
use super::graph::Graph;
use super::ops::LinkOps;
use super::outgoing::{Difference, Link};
use super::overlay::Overlay;
use crate::component::info::ComponentInfo;
use crate::component::link_fields::LinkField;
use crate::entity::id::Entity;
use crate::storage::change_log::history::Written;
use crate::storage::change_log::log::Aspect;
use crate::storage::store::Storage;
use crate::storage::subscriber::Subscriber;
use crate::util::bit_set::BitSet;
use crate::util::cpu::prefetch_address;
use crate::util::erased::ErasedSlice;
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

/// One source's value, compared with the graph. It is kept for its buffers.
#[derive(Default)]
struct Comparison {
    /// By field, what it names in its own order.
    named: Vec<Vec<Entity>>,
    /// By field and then by target.
    differences: Vec<Difference>,
}

impl Comparison {
    /// Compares `value` with the source's links, through the followed fields or through `all_fields`.
    #[inline]
    fn run(&mut self, ops: &LinkOps, graph: &Graph, source: Entity, value: Option<&ErasedSlice<'_>>, all_fields: bool) {
        self.differences.clear();
        self.named.resize_with(ops.fields.len(), Vec::new);
        for (field, named) in (0..).zip(&mut self.named) {
            if all_fields || ops.field(field).on_dead.is_some() {
                ops.read_field(value, field, named);
                graph.outgoing(field).differences(source, field, named, &mut self.differences);
            }
        }
    }
}

pub(crate) struct LinkStore {
    pub(crate) info: &'static ComponentInfo,
    pub(crate) ops: &'static LinkOps,
    pub(crate) graph: Graph,
    pub(super) unsynced: Subscriber<Unsynced>,
    comparison: Comparison,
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
            comparison.run(self.ops, &self.graph, source, storage.value(source, self.info).as_ref(), false);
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

    /// Whether a plain write has changed the source's links.
    #[inline(always)]
    pub(crate) fn has_changed(&mut self, storage: &Storage, source: Entity, panics: &mut Panics) -> bool {
        self.suspects(storage, panics).contains(source.slot()) && self.check_suspect(storage, source, panics)
    }

    /// Tells whether a link has begun or ended. If none has, the source is no longer a suspect.
    #[inline(never)]
    fn check_suspect(&mut self, storage: &Storage, source: Entity, panics: &mut Panics) -> bool {
        let value = storage.value(source, self.info);
        let is_readable =
            panics.catch(|| self.comparison.run(self.ops, &self.graph, source, value.as_ref(), false)).is_some();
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
    fn clear_suspect(&mut self, source: Entity) {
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

    /// Brings the source's links up to its value, and adds to `outcomes` first the links that have ended, and then those
    /// that have begun or dangle. Fields that do not follow their targets are looked at only when the value is `arriving`.
    pub(crate) fn reconcile(
        &mut self,
        storage: &mut Storage,
        source: Entity,
        arriving: bool,
        outcomes: &mut Vec<LinkOutcome>,
        panics: &mut Panics,
    ) {
        self.clear_suspect(source);
        let value = storage.value(source, self.info);
        if panics.catch(|| self.comparison.run(self.ops, &self.graph, source, value.as_ref(), arriving)).is_none() {
            self.comparison.run(self.ops, &self.graph, source, None, arriving);
            outcomes.push(LinkOutcome::Unreadable);
        }
        let is_looked_at = |ops: &LinkOps, field| arriving || ops.field(field).on_dead.is_some();
        for (field, named) in (0..).zip(&self.comparison.named) {
            if is_looked_at(self.ops, field) {
                self.graph.outgoing_mut(field).begin_update(source, named.len());
            }
        }
        if self.graph.incoming().has_detached() {
            self.count_dead_links_as_new(storage, source);
        }

        let first_outcome = outcomes.len();
        self.end_links(storage, source, outcomes);
        let endings = first_outcome..outcomes.len();
        for field in 0..self.ops.fields.len() as u16 {
            if is_looked_at(self.ops, field) {
                self.begin_links(storage, source, field, endings.clone(), outcomes);
            }
        }
    }

    /// Takes out the source's links to targets that have died and whose sources are yet to be dealt with, if it still
    /// names them. They then count as links that are born dead.
    #[cold]
    fn count_dead_links_as_new(&mut self, storage: &mut Storage, source: Entity) {
        let differences = &mut self.comparison.differences;
        let known = differences.len();
        for field in self.ops.followed() {
            let dead: Vec<_> =
                self.graph.outgoing(field).links(source).filter(|(link, _)| !storage.exists(link.target)).collect();
            for (Link { target, .. }, count) in dead {
                match differences[..known].binary_search_by_key(&(field, target), |it| (it.field, it.target)) {
                    Ok(index) if differences[index].after == 0 => continue,
                    Ok(index) => differences[index].before = 0,
                    Err(_) => differences.push(Difference { field, target, before: 0, after: count }),
                }
                self.graph.disconnect(source, (field, target));
            }
        }
        differences.sort_unstable_by_key(|difference| (difference.field, difference.target));
    }

    #[inline]
    fn end_links(&mut self, storage: &Storage, source: Entity, outcomes: &mut Vec<LinkOutcome>) {
        for &Difference { field, target, before, after } in &self.comparison.differences {
            if before > 0 && after > 0 {
                self.graph.outgoing_mut(field).set_count(source, target, after);
            } else if before > 0 && self.graph.disconnect(source, (field, target)).announced {
                outcomes.push(LinkOutcome::Changed(field, ending(self.ops.field(field), storage, target)));
            }
        }
    }

    /// `endings` is where `outcomes` has the source's links that have just ended.
    #[inline]
    fn begin_links(
        &mut self,
        storage: &mut Storage,
        source: Entity,
        field: u16,
        endings: Range<usize>,
        outcomes: &mut Vec<LinkOutcome>,
    ) {
        let options = self.ops.field(field);
        let (is_followed, mut added, mut dead) = (options.on_dead.is_some(), 0, Vec::new());
        let differences = self.comparison.differences.iter();
        for &Difference { target, after, .. } in
            differences.filter(|it| it.field == field && it.before == 0 && it.after > 0)
        {
            let is_alive = storage.locate(target).is_some();
            if !is_alive && !storage.is_pending(target) {
                dead.push(target);
                if is_followed {
                    outcomes.push(LinkOutcome::Dangling((field, target)));
                }
                continue;
            }
            // Nothing would tell an unfollowed link when a pending target comes alive.
            let announced = is_alive || !is_followed;
            self.graph.connect(source, (field, target), after, announced);
            added += 1;
            let is_change = announced
                && is_followed
                && options.single
                && turn_into_change(&mut outcomes[endings.clone()], field, target);
            if announced && !is_change {
                outcomes.push(LinkOutcome::Changed(field, LinkChange::Established { target }));
            }
            if options.exclusive {
                outcomes.push(LinkOutcome::Claimed((field, target)));
            }
        }
        let named = &mut self.comparison.named[usize::from(field)];
        if !dead.is_empty() {
            named.retain(|target| dead.binary_search(target).is_err());
        }
        self.graph.outgoing_mut(field).end_update(source, named, added);
    }

    /// How each announced link of the source ends, if its component goes now.
    pub(crate) fn endings(&self, storage: &Storage, source: Entity) -> Vec<(u16, LinkChange)> {
        let announced = self.graph.links_of(source).filter(|(_, link)| link.announced);
        announced.map(|(field, link)| (field, ending(self.ops.field(field), storage, link.target))).collect()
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

    /// Drops the field's links to `targets`, which are in order, from the value alone. Tells whether it could.
    #[inline(always)]
    pub(crate) fn drop_from_value(
        &mut self,
        storage: &mut Storage,
        source: Entity,
        field: u16,
        targets: &[Entity],
    ) -> bool {
        if self.ops.field(field).is_sequence() {
            // An element that is dropped whole takes its other links along, which counts as a plain write.
            storage.changes.note_entity(self.info.id(), &[Aspect::Links], source);
        }
        self.ops.drop_links(storage, source, field, targets)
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
        dead.is_empty() || self.drop_from_value(storage, source, field, &dead)
    }

    /// Starts to load what the death of a target needs of its first sources, so that those cache misses overlap.
    #[inline]
    pub(crate) fn prefetch_sources(&self, storage: &Storage, entries: Range<usize>) {
        const AHEAD: usize = 32;
        let sources = || entries.clone().take(AHEAD).filter_map(|index| self.graph.incoming().entry(index).get());
        for (source, field) in sources() {
            storage.prefetch_location(source);
            self.graph.outgoing(field).prefetch(source);
        }
        for value in sources().filter_map(|(source, _)| storage.value(source, self.info)) {
            prefetch_address(value.start());
        }
    }
}

#[inline]
fn ending(field: &LinkField, storage: &Storage, target: Entity) -> LinkChange {
    let has_died = field.on_dead.is_some() && storage.locate(target).is_none();
    if has_died { LinkChange::TargetDead { target } } else { LinkChange::Killed { target } }
}

/// Makes the field's `Killed`, if there is one, a `Changed` to `new`.
#[inline]
fn turn_into_change(endings: &mut [LinkOutcome], field: u16, new: Entity) -> bool {
    for outcome in endings {
        if let LinkOutcome::Changed(its, LinkChange::Killed { target: old }) = *outcome
            && its == field
        {
            *outcome = LinkOutcome::Changed(field, LinkChange::Changed { old, new });
            return true;
        }
    }
    false
}
