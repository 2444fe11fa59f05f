//! Acting on what has happened to one source's links.

use std::mem;

use super::families::ChangedComponents;
use crate::component::info::ComponentInfo;
use crate::component::link_fields::{LinkField, OnDead};
use crate::component::rules;
use crate::derived::links::change::{LinkChange, LinkOutcome};
use crate::derived::links::graph::FieldTarget;
use crate::derived::links::walk::{LinkReader, Sources};
use crate::entity::id::Entity;
use crate::util::panics::Panics;
use crate::world::parts::topic::{Notice, Topic};
use crate::world::state::World;

/// What is left to do for a source once its links are in step with its values.
#[derive(Default)]
pub(super) struct LinkReactions {
    despawn: bool,
    /// Boxed, since nearly always there is none of it.
    rest: Option<Box<OtherReactions>>,
}

#[derive(Default)]
struct OtherReactions {
    /// Only those that somebody observes. Each has a component, and the name of a field.
    events: Vec<(&'static ComponentInfo, &'static str, LinkChange)>,
    /// The targets that its `exclusive` fields have taken.
    claims: Vec<(&'static ComponentInfo, &'static str, Entity)>,
    removals: Vec<&'static ComponentInfo>,
}

impl LinkReactions {
    fn rest(&mut self) -> &mut OtherReactions {
        self.rest.get_or_insert_default()
    }
}

impl World {
    /// Brings the links of one of the source's components in step with its value.
    pub(super) fn reconcile(
        &mut self,
        info: &'static ComponentInfo,
        source: Entity,
        arriving: bool,
        reactions: &mut LinkReactions,
        panics: &mut Panics,
    ) {
        let (store, mut outcomes) = (self.derived.link_store(info), mem::take(&mut self.link_outcomes));
        let ops = store.ops;
        store.reconcile(&mut self.storage, source, arriving, &mut outcomes, panics);

        let mut to_empty = Vec::new();
        for outcome in outcomes.drain(..) {
            match outcome {
                LinkOutcome::Changed(field, change) => self.note_link_event(info, ops.field(field), change, reactions),
                LinkOutcome::Claimed((field, target)) => {
                    reactions.rest().claims.push((info, ops.field(field).name, target))
                }
                LinkOutcome::Unreadable => reactions.rest().removals.push(info),
                LinkOutcome::Dangling(link @ (field, target)) => {
                    if self.note_dead_link(info, ops.field(field), target, reactions) {
                        to_empty.push(link);
                    }
                }
            }
        }
        self.link_outcomes = outcomes;

        for links in to_empty.chunk_by(|a, b| a.0 == b.0) {
            let targets: Vec<_> = links.iter().map(|&(_, target)| target).collect();
            if !self.empty_links(info, source, links[0].0, &targets, panics) {
                reactions.rest().removals.push(info);
            }
        }
    }

    #[inline(always)]
    fn note_link_event(
        &self,
        info: &'static ComponentInfo,
        field: &LinkField,
        change: LinkChange,
        reactions: &mut LinkReactions,
    ) {
        if self.observers.has(Topic::Link(info.id())) {
            reactions.rest().events.push((info, field.name, change));
        }
    }

    /// Notes what a field asks for when its target is dead, and tells whether that is to be emptied.
    #[inline(always)]
    fn note_dead_link(
        &self,
        info: &'static ComponentInfo,
        field: &LinkField,
        target: Entity,
        reactions: &mut LinkReactions,
    ) -> bool {
        self.note_link_event(info, field, LinkChange::TargetDead { target }, reactions);
        match field.on_dead {
            Some(OnDead::Clear) => return true,
            Some(OnDead::Despawn) => reactions.despawn = true,
            Some(OnDead::Remove) | None => reactions.rest().removals.push(info),
        }
        false
    }

    /// Does what a field asks for when its link has been cut from the graph, as far as that changes no structure.
    #[inline(always)]
    pub(super) fn react_to_death(
        &mut self,
        info: &'static ComponentInfo,
        source: Entity,
        (field, dead): FieldTarget,
        reactions: &mut LinkReactions,
        panics: &mut Panics,
    ) {
        let options = &info.declaration.links[usize::from(field)];
        if !self.note_dead_link(info, options, dead, reactions) {
            return;
        }
        let is_postponed = options.is_sequence() && self.postpone_emptying(info, source, field);
        if !is_postponed && !self.empty_links(info, source, field, &[dead], panics) {
            reactions.rest().removals.push(info);
        }
    }

    /// Ends the other links to the targets that the source's exclusive fields have just taken.
    #[inline]
    pub(super) fn displace(&mut self, source: Entity, reactions: &LinkReactions, panics: &mut Panics) {
        for &(info, name, target) in reactions.rest.iter().flat_map(|rest| &rest.claims) {
            let store = self.derived.link_store(info);
            let reader = LinkReader::new(store, &self.storage, Some(name)).only(|field| field.exclusive);
            let fields: Vec<_> = store.ops.followed().filter(|&field| reader.follows(field)).collect();
            let rivals: Vec<_> = Sources::new(Some(reader), target).filter(|&rival| rival != source).collect();
            for rival in rivals {
                if fields.iter().all(|&field| self.empty_links(info, rival, field, &[target], panics)) {
                    self.sync_source(info, rival, panics);
                    // A family may filter on the emptied field.
                    let changes = self.review_families(rival, None, ChangedComponents::One(info.id()), panics);
                    self.announce_memberships(changes, panics);
                } else {
                    self.remove_with_dependents(rival, &[info], panics);
                }
            }
        }
    }

    /// Reacts to the plain writes to every link field.
    pub(super) fn sync_links(&mut self, panics: &mut Panics) {
        for (info, source) in mem::take(&mut self.unswept.failed) {
            self.remove_with_dependents(source, &[info], panics);
        }
        for index in 0..self.derived.linking.len() {
            let info = self.derived.linking[index];
            // Listed first, so that what observers write to other sources meanwhile waits for the next round.
            for source in self.derived.link_store(info).changed_sources(&self.storage, panics) {
                if self.is_alive(source) {
                    self.sync_source(info, source, panics);
                }
            }
        }
    }

    /// Reacts to plain writes to one of the source's components.
    pub(super) fn sync_source(&mut self, info: &'static ComponentInfo, source: Entity, panics: &mut Panics) {
        let mut reactions = LinkReactions::default();
        self.reconcile(info, source, false, &mut reactions, panics);
        self.conclude(source, &reactions, panics);
    }

    /// Reacts at once to what the values of a transient component say after a restore. Where a link would despawn its
    /// source, only the component goes, since the entity belongs to the snapshot.
    pub(in crate::world) fn mend_links(&mut self, info: &'static ComponentInfo, panics: &mut Panics) {
        for source in self.storage.entities_with(info).collect::<Vec<_>>() {
            let mut reactions = LinkReactions::default();
            self.reconcile(info, source, true, &mut reactions, panics);
            if mem::take(&mut reactions.despawn) {
                reactions.rest().removals.push(info);
            }
            self.conclude(source, &reactions, panics);
        }
    }

    #[inline(always)]
    pub(super) fn conclude(&mut self, source: Entity, reactions: &LinkReactions, panics: &mut Panics) {
        self.announce_links(source, reactions, panics);
        self.act_on_dead_links(source, reactions, panics);
    }

    #[inline(always)]
    pub(super) fn announce_links(&mut self, source: Entity, reactions: &LinkReactions, panics: &mut Panics) {
        if let Some(rest) = &reactions.rest {
            for &(info, field, change) in &rest.events {
                self.notify(Topic::Link(info.id()), Notice::Link(source, field, change), panics);
            }
        }
    }

    /// The strongest action wins.
    #[inline(always)]
    pub(super) fn act_on_dead_links(&mut self, source: Entity, reactions: &LinkReactions, panics: &mut Panics) {
        if reactions.despawn {
            self.kill(source, panics);
            self.cascade.owes_sync = true;
        } else if let Some(rest) = &reactions.rest {
            self.remove_with_dependents(source, &rest.removals, panics);
        }
    }

    /// Announces the end of each link of a component that is about to go.
    pub(super) fn announce_link_endings(&mut self, source: Entity, info: &'static ComponentInfo, panics: &mut Panics) {
        let Some(store) = self.derived.links.get(info.id()) else { return };
        let ops = store.ops;
        for (field, change) in store.endings(&self.storage, source) {
            // The target's sources have not been reaped yet, but observers are promised an emptied field.
            if let (LinkChange::TargetDead { target }, Some(OnDead::Clear)) = (change, ops.field(field).on_dead) {
                self.empty_links(info, source, field, &[target], panics);
            }
            self.notify(Topic::Link(info.id()), Notice::Link(source, ops.field(field).name, change), panics);
        }
    }

    /// Announces the links that were made to an entity while it was pending.
    #[inline]
    pub(super) fn announce_links_to(&mut self, target: Entity, panics: &mut Panics) {
        for index in 0..self.derived.linking.len() {
            let info = self.derived.linking[index];
            for (source, field) in self.derived.link_store(info).establish_links_to(target) {
                let name = info.declaration.links[usize::from(field)].name;
                self.notify(
                    Topic::Link(info.id()),
                    Notice::Link(source, name, LinkChange::Established { target }),
                    panics,
                );
            }
        }
    }

    /// Removes those of these components that the entity has, and those that require them. No rule can refuse that.
    pub(in crate::world) fn remove_with_dependents(
        &mut self,
        entity: Entity,
        components: &[&'static ComponentInfo],
        panics: &mut Panics,
    ) {
        let Some(at) = self.storage.locate(entity).filter(|_| !components.is_empty()) else { return };
        let removed = rules::dependents(self.storage.table(at.table).components(), components);
        if !removed.is_empty() {
            self.exchange_erased(entity, removed, Vec::new(), panics).expect("nothing that stays requires them");
        }
    }
}
