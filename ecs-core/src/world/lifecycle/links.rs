//! Acting on what has happened to one source's links.

use crate::base::panics::Panics;
use crate::identity::component::ComponentInfo;
use crate::identity::entity::Entity;
use crate::identity::links::OnDead;
use crate::storage::transition::Change;
use crate::view::links::graph::Named;
use crate::view::links::ops::LinkOps;
use crate::view::links::store::{Finding, LinkChange};
use crate::view::links::walk::{Reader, Sources};
use crate::view::rules;
use crate::world::observer::topic::{Notice, Topic};
use crate::world::state::World;

/// What is left to do for a source once its links are in step with its values.
#[derive(Default)]
pub(super) struct Aftermath {
    /// Only those that somebody observes.
    events: Vec<(&'static ComponentInfo, &'static str, LinkChange)>,
    claims: Vec<(&'static ComponentInfo, &'static str, Entity)>,
    removals: Vec<&'static ComponentInfo>,
    despawn: bool,
}

impl Aftermath {
    #[inline]
    fn is_empty(&self) -> bool {
        self.events.is_empty() && self.removals.is_empty() && !self.despawn
    }
}

impl World {
    /// Brings the links of the source's `info` in step with its value, if that type has links.
    pub(super) fn reconcile(
        &mut self,
        info: &'static ComponentInfo,
        source: Entity,
        arriving: bool,
        aftermath: &mut Aftermath,
        panics: &mut Panics,
    ) {
        let Some(store) = self.viewed.derived.links.get_mut(info.id()) else { return };
        let (ops, mut found) = (store.ops, std::mem::take(&mut self.findings));
        store.reconcile(&mut self.viewed.storage, source, arriving, &mut found, panics);
        for finding in found.drain(..) {
            match finding {
                Finding::Changed(field, change) => self.note_link_event(info, ops.field(field).name, change, aftermath),
                Finding::Dangling(named) => self.cut_dead_link(info, ops, source, named, aftermath, panics),
                Finding::Unreadable => aftermath.removals.push(info),
                Finding::Claimed((field, target)) => aftermath.claims.push((info, ops.field(field).name, target)),
            }
        }
        self.findings = found;
    }

    #[inline]
    fn note_link_event(
        &self,
        info: &'static ComponentInfo,
        field: &'static str,
        change: LinkChange,
        aftermath: &mut Aftermath,
    ) {
        if self.observers.want_links_of(info.id()) {
            aftermath.events.push((info, field, change));
        }
    }

    /// Does what a field asks for when its target dies, as far as that changes no structure.
    #[inline]
    pub(super) fn cut_dead_link(
        &mut self,
        info: &'static ComponentInfo,
        ops: &LinkOps,
        source: Entity,
        (field, target): Named,
        aftermath: &mut Aftermath,
        panics: &mut Panics,
    ) {
        self.note_link_event(info, ops.field(field).name, LinkChange::TargetDead { target }, aftermath);
        match ops.field(field).on_dead {
            Some(OnDead::Despawn) => aftermath.despawn = true,
            Some(OnDead::Clear) if self.empty_link(info, ops, source, (field, target), panics) => {}
            _ => aftermath.removals.push(info),
        }
    }

    /// Drops a link from its field, and tells whether that could be done.
    #[inline]
    fn empty_link(
        &mut self,
        info: &ComponentInfo,
        ops: &LinkOps,
        source: Entity,
        (field, target): Named,
        panics: &mut Panics,
    ) -> bool {
        let (storage, index) = (&mut self.viewed.storage, self.viewed.derived.indexes.get_mut(info.id()));
        // Emptying a unique value could make it another entity's.
        if index.as_ref().is_some_and(|index| index.unique) {
            return false;
        }
        let emptied = panics.catch(|| ops.empty(storage, source, field, Some(target))) == Some(true);
        let Some(index) = index else { return emptied };
        let indexed = panics.catch(|| index.prepare(storage, Some(source))).is_some();
        index.place(source, panics);
        emptied && indexed
    }

    /// Ends the other links to the targets that the source's exclusive fields have just taken.
    pub(super) fn displace(&mut self, source: Entity, aftermath: &Aftermath, panics: &mut Panics) {
        for &(info, name, target) in &aftermath.claims {
            let Some(store) = self.viewed.derived.links.get(info.id()) else { continue };
            let (ops, reader) =
                (store.ops, Reader::new(store, &self.viewed.storage, Some(name)).only(|field| field.exclusive));
            let fields: Vec<_> = ops.followed().filter(|&field| reader.follows(field)).collect();
            for rival in Sources::new(Some(reader), target).filter(|&rival| rival != source).collect::<Vec<_>>() {
                if fields.iter().all(|&field| self.empty_link(info, ops, rival, (field, target), panics)) {
                    self.sync_source(info, rival, panics);
                    // A family may filter on the emptied field.
                    let news = self.review_families(rival, None, Some(&|other| other == info), panics);
                    self.announce_membership(news, panics);
                } else {
                    self.remove_with_dependents(rival, &[info], panics);
                }
            }
        }
    }

    /// Reacts to plain writes to one source's `info`.
    pub(super) fn sync_source(&mut self, info: &'static ComponentInfo, source: Entity, panics: &mut Panics) {
        let mut aftermath = Aftermath::default();
        self.reconcile(info, source, false, &mut aftermath, panics);
        self.conclude(source, &aftermath, panics);
    }

    /// Reacts at once to what the values of a transient component say. It never takes its entity along.
    pub(super) fn mend_links(&mut self, info: &'static ComponentInfo, panics: &mut Panics) {
        let (storage, store) = (&self.viewed.storage, self.viewed.derived.links.get_mut(info.id()));
        let written = store.into_iter().flat_map(|store| store.unsynced(storage).iter());
        for (source, _) in written.filter_map(|slot| storage.occupant(slot)).collect::<Vec<_>>() {
            let mut aftermath = Aftermath::default();
            self.reconcile(info, source, true, &mut aftermath, panics);
            aftermath.removals.extend(std::mem::take(&mut aftermath.despawn).then_some(info));
            self.conclude(source, &aftermath, panics);
        }
    }

    #[inline]
    pub(super) fn conclude(&mut self, source: Entity, aftermath: &Aftermath, panics: &mut Panics) {
        if !aftermath.is_empty() {
            self.announce_links(source, aftermath, panics);
            self.act_on_dead_links(source, aftermath, panics);
        }
    }

    #[inline]
    pub(super) fn announce_links(&mut self, source: Entity, aftermath: &Aftermath, panics: &mut Panics) {
        for &(info, field, change) in &aftermath.events {
            self.notify(Topic::Link(info.id()), Notice::Link(source, field, change), panics);
        }
    }

    /// The strongest action wins.
    #[inline]
    pub(super) fn act_on_dead_links(&mut self, source: Entity, aftermath: &Aftermath, panics: &mut Panics) {
        if aftermath.despawn {
            self.kill(source, panics);
            self.cascade.owes_sync = true;
        } else if !aftermath.removals.is_empty() {
            self.remove_with_dependents(source, &aftermath.removals, panics);
        }
    }

    /// Announces the end of each link of a component that is about to go.
    pub(super) fn announce_link_endings(&mut self, source: Entity, info: &'static ComponentInfo, panics: &mut Panics) {
        let Some(store) = self.viewed.derived.links.get(info.id()).filter(|_| self.observers.want_links_of(info.id()))
        else {
            return;
        };
        let ops = store.ops;
        for (field, change) in store.endings(&self.viewed.storage, source) {
            // The target's grave has not been reaped yet, but observers are promised an emptied field.
            if let (LinkChange::TargetDead { target }, Some(OnDead::Clear)) = (change, ops.field(field).on_dead) {
                self.empty_link(info, ops, source, (field, target), panics);
            }
            self.notify(Topic::Link(info.id()), Notice::Link(source, ops.field(field).name, change), panics);
        }
    }

    /// Announces the links that were made to an entity while it was pending.
    pub(super) fn announce_links_to(&mut self, target: Entity, panics: &mut Panics) {
        for index in 0..self.viewed.derived.linking.len() {
            let info = self.viewed.derived.linking[index];
            let Some(store) = self.viewed.derived.links.get_mut(info.id()) else { continue };
            for (source, field) in store.establish_links_to(target) {
                self.notify(
                    Topic::Link(info.id()),
                    Notice::Link(source, field, LinkChange::Established { target }),
                    panics,
                );
            }
        }
    }

    /// Removes these components, and those that require them. No rule can refuse that.
    pub(super) fn remove_with_dependents(
        &mut self,
        entity: Entity,
        components: &[&'static ComponentInfo],
        panics: &mut Panics,
    ) {
        let storage = &mut self.viewed.storage;
        let Some(location) = storage.locate(entity) else { return };
        let removed = rules::dependents(storage.table(location.table).components(), components);
        let change = Change::listed(Some(location.table), removed, Vec::new());
        let transition = rules::plan_listed(storage, &change, Some(entity)).expect("nothing that stays requires them");
        self.discard_planned(entity, location, transition, panics);
    }
}
