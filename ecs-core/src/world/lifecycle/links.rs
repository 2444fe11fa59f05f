//! Acting on what has happened to one source's links.

use crate::component::info::ComponentInfo;
use crate::component::link_fields::OnDead;
use crate::component::rules;
use crate::derived::links::graph::FieldTarget;
use crate::derived::links::ops::LinkOps;
use crate::derived::links::store::{LinkChange, LinkOutcome};
use crate::derived::links::walk::{LinkReader, Sources};
use crate::entity::id::Entity;
use crate::util::panics::Panics;
use crate::world::parts::topic::{Notice, Topic};
use crate::world::state::World;

/// What is left to do for a source once its links are in step with its values.
#[derive(Default)]
pub(super) struct LinkReactions {
    /// Only those that somebody observes.
    events: Vec<(&'static ComponentInfo, &'static str, LinkChange)>,
    claims: Vec<(&'static ComponentInfo, &'static str, Entity)>,
    removals: Vec<&'static ComponentInfo>,
    despawn: bool,
}

impl LinkReactions {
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
        reactions: &mut LinkReactions,
        panics: &mut Panics,
    ) {
        let Some(store) = self.derived.links.get_mut(info.id()) else { return };
        let (ops, mut found) = (store.ops, std::mem::take(&mut self.findings));
        store.reconcile(&mut self.storage, source, arriving, &mut found, panics);
        for finding in found.drain(..) {
            match finding {
                LinkOutcome::Changed(field, change) => {
                    self.note_link_event(info, ops.field(field).name, change, reactions)
                }
                LinkOutcome::Dangling(named) => self.cut_dead_link(info, ops, source, named, reactions, panics),
                LinkOutcome::Unreadable => reactions.removals.push(info),
                LinkOutcome::Claimed((field, target)) => reactions.claims.push((info, ops.field(field).name, target)),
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
        reactions: &mut LinkReactions,
    ) {
        if self.observers.has(Topic::Link(info.id())) {
            reactions.events.push((info, field, change));
        }
    }

    /// Does what a field asks for when its target dies, as far as that changes no structure.
    #[inline]
    pub(super) fn cut_dead_link(
        &mut self,
        info: &'static ComponentInfo,
        ops: &LinkOps,
        source: Entity,
        (field, target): FieldTarget,
        reactions: &mut LinkReactions,
        panics: &mut Panics,
    ) {
        self.note_link_event(info, ops.field(field).name, LinkChange::TargetDead { target }, reactions);
        match ops.field(field).on_dead {
            Some(OnDead::Despawn) => reactions.despawn = true,
            Some(OnDead::Clear) if self.empty_link(info, ops, source, (field, target), panics) => {}
            _ => reactions.removals.push(info),
        }
    }

    /// Drops a link from its field, and tells whether that could be done.
    #[inline]
    fn empty_link(
        &mut self,
        info: &ComponentInfo,
        ops: &LinkOps,
        source: Entity,
        (field, target): FieldTarget,
        panics: &mut Panics,
    ) -> bool {
        let (storage, index) = (&mut self.storage, self.derived.indexes.get_mut(info.id()));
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
    pub(super) fn displace(&mut self, source: Entity, reactions: &LinkReactions, panics: &mut Panics) {
        for &(info, name, target) in &reactions.claims {
            let Some(store) = self.derived.links.get(info.id()) else { continue };
            let (ops, reader) =
                (store.ops, LinkReader::new(store, &self.storage, Some(name)).only(|field| field.exclusive));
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
        let mut reactions = LinkReactions::default();
        self.reconcile(info, source, false, &mut reactions, panics);
        self.conclude(source, &reactions, panics);
    }

    /// Reacts at once to what the values of a transient component say. It never takes its entity along.
    pub(in crate::world) fn mend_links(&mut self, info: &'static ComponentInfo, panics: &mut Panics) {
        let (storage, store) = (&self.storage, self.derived.links.get_mut(info.id()));
        let written = store.into_iter().flat_map(|store| store.unsynced(storage).iter());
        for (source, _) in written.filter_map(|slot| storage.occupant(slot)).collect::<Vec<_>>() {
            let mut reactions = LinkReactions::default();
            self.reconcile(info, source, true, &mut reactions, panics);
            reactions.removals.extend(std::mem::take(&mut reactions.despawn).then_some(info));
            self.conclude(source, &reactions, panics);
        }
    }

    #[inline]
    pub(super) fn conclude(&mut self, source: Entity, reactions: &LinkReactions, panics: &mut Panics) {
        if !reactions.is_empty() {
            self.announce_links(source, reactions, panics);
            self.act_on_dead_links(source, reactions, panics);
        }
    }

    #[inline]
    pub(super) fn announce_links(&mut self, source: Entity, reactions: &LinkReactions, panics: &mut Panics) {
        for &(info, field, change) in &reactions.events {
            self.notify(Topic::Link(info.id()), Notice::Link(source, field, change), panics);
        }
    }

    /// The strongest action wins.
    #[inline]
    pub(super) fn act_on_dead_links(&mut self, source: Entity, reactions: &LinkReactions, panics: &mut Panics) {
        if reactions.despawn {
            self.kill(source, panics);
            self.cascade.owes_sync = true;
        } else if !reactions.removals.is_empty() {
            self.remove_with_dependents(source, &reactions.removals, panics);
        }
    }

    /// Announces the end of each link of a component that is about to go.
    pub(super) fn announce_link_endings(&mut self, source: Entity, info: &'static ComponentInfo, panics: &mut Panics) {
        let Some(store) = self.derived.links.get(info.id()).filter(|_| self.observers.has(Topic::Link(info.id())))
        else {
            return;
        };
        let ops = store.ops;
        for (field, change) in store.endings(&self.storage, source) {
            // The target's grave has not been reaped yet, but observers are promised an emptied field.
            if let (LinkChange::TargetDead { target }, Some(OnDead::Clear)) = (change, ops.field(field).on_dead) {
                self.empty_link(info, ops, source, (field, target), panics);
            }
            self.notify(Topic::Link(info.id()), Notice::Link(source, ops.field(field).name, change), panics);
        }
    }

    /// Announces the links that were made to an entity while it was pending.
    pub(super) fn announce_links_to(&mut self, target: Entity, panics: &mut Panics) {
        for index in 0..self.derived.linking.len() {
            let info = self.derived.linking[index];
            let Some(store) = self.derived.links.get_mut(info.id()) else { continue };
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
    pub(in crate::world) fn remove_with_dependents(
        &mut self,
        entity: Entity,
        components: &[&'static ComponentInfo],
        panics: &mut Panics,
    ) {
        let storage = &mut self.storage;
        let Some(location) = storage.locate(entity) else { return };
        let removed = rules::dependents(storage.table(location.table).components(), components);
        self.exchange_erased(entity, removed, Vec::new(), panics).expect("nothing that stays requires them");
    }
}
