//! Ending entities, and then the links that named them.
//!
//! A death only digs a grave for each list of its sources. Reaping the dead_targets may cause more deaths,
//! which dig more, so a chain of any depth is a loop.

use super::links::LinkReactions;
use crate::component::info::ComponentInfo;
use crate::component::link_fields::OnDead;
use crate::component::rules;
use crate::derived::links::graph::{FieldTarget, SourceEntry};
use crate::derived::links::ops::LinkOps;
use crate::entity::id::Entity;
use crate::entity::location::Location;
use crate::storage::value::ErasedValue;
use crate::util::panics::Panics;
use crate::world::parts::pending::DeadTarget;
use crate::world::parts::topic::{Notice, Topic};
use crate::world::state::World;

impl World {
    /// Despawns the entity if it is alive. The caller goes on to reap.
    pub(in crate::world) fn kill(&mut self, entity: Entity, panics: &mut Panics) {
        let Some(location) = self.storage.locate(entity) else { return };
        if self.watches.is_quiet(location.table) {
            self.storage.despawn(location, panics);
            return self.note_dead_target(entity);
        }
        self.announce_death(entity, location, panics);
        self.storage.despawn(location, panics);
        self.forget_entity(entity, location, panics);
    }

    /// [`kill`](Self::kill) that keeps the values, less the links that they would carry out.
    pub(in crate::world) fn extract(&mut self, entity: Entity, panics: &mut Panics) -> Vec<ErasedValue> {
        let Some(location) = self.storage.locate(entity) else { return Vec::new() };
        self.announce_death(entity, location, panics);

        let storage = &mut self.storage;
        let mut is_emptied = |ops: &LinkOps| {
            panics.catch(|| ops.followed().all(|field| ops.empty(storage, entity, field, None))) == Some(true)
        };
        let linked = self.watches.of(location.table).derived.iter().copied();
        let stuck: Vec<_> = linked.filter(|info| LinkOps::find(info).is_some_and(|ops| !is_emptied(ops))).collect();
        let dropped = rules::dependents(storage.table(location.table).components(), &stuck);

        let mut values = storage.take(location);
        self.forget_entity(entity, location, panics);
        for value in values.extract_if(.., |value| dropped.contains(&value.info())) {
            panics.catch(|| drop(value));
        }
        values
    }

    #[inline]
    fn announce_death(&mut self, entity: Entity, Location { table, .. }: Location, panics: &mut Panics) {
        let observed = self.is_observed(table);
        if observed {
            self.notify(Topic::Despawn, Notice::Entity(entity), panics);
        }
        if !self.watches.of(table).families.is_empty() {
            self.announce_exits(entity, table, None, panics);
        }
        if observed {
            for column in 0..self.storage.table(table).width() {
                let info = self.storage.table(table).component(column);
                self.announce_removal(entity, info, panics);
            }
        }
    }

    /// Takes an entity that was at `location` out of the derived state.
    #[inline]
    fn forget_entity(&mut self, entity: Entity, Location { table, .. }: Location, panics: &mut Panics) {
        for index in 0..self.watches.of(table).derived.len() {
            self.forget_value(entity, self.watches.of(table).derived[index], panics);
        }
        if !self.watches.of(table).families.is_empty() {
            self.review_families(entity, Some(table), None, panics);
        }
        self.note_dead_target(entity);
    }

    /// Gives up an entity that was promised to a command, if that command never spawned it.
    pub(in crate::world) fn abandon(&mut self, entity: Entity) {
        if self.storage.abandon(entity) {
            self.note_dead_target(entity);
        }
    }

    #[inline(always)]
    fn note_dead_target(&mut self, dead: Entity) {
        let derived = &mut self.derived;
        for &info in &derived.linking {
            if let Some(sources) = derived.links.get_mut(info.id()).and_then(|store| store.graph.take_sources(dead)) {
                self.dead_targets.push_back(DeadTarget { info, dead, sources });
            }
        }
        if !derived.resource_links.is_empty() {
            derived.resource_links.note_death(&self.storage, dead);
        }
    }

    /// Deals with every link to a dead entity, oldest first.
    pub(super) fn reap(&mut self, panics: &mut Panics) {
        while let Some(DeadTarget { info, dead, sources }) = self.dead_targets.pop_front() {
            let mut rest = &sources[..];
            self.reap_unseen(info, dead, &mut rest, panics);
            for &(source, field) in rest.iter().flatten() {
                self.reap_source(info, source, (field, dead), panics);
            }
            if let Some(store) = self.derived.links.get_mut(info.id()) {
                store.graph.recycle(dead, sources);
            }
        }
    }

    /// Deals with the sources in a tight loop, for as long as all need the same and nobody is watching.
    #[inline]
    fn reap_unseen(&mut self, info: &ComponentInfo, dead: Entity, sources: &mut &[SourceEntry], panics: &mut Panics) {
        let (storage, derived) = (&mut self.storage, &mut self.derived);
        let Some(store) = derived.links.get_mut(info.id()) else { return };
        if self.observers.has(Topic::Link(info.id()))
            || derived.indexes.get(info.id()).is_some()
            || !store.unsynced(storage).is_empty()
        {
            return;
        }
        match store.ops.only_action {
            Some(OnDead::Clear) => _ = panics.catch(|| store.ops.cut(storage, &mut store.graph, sources, dead)),
            Some(OnDead::Despawn) if matches!(store.ops.fields, [field] if field.single) => {
                self.kill_unseen(info, dead, sources, panics)
            }
            _ => {}
        }
    }

    /// Each source has one link, so once that is taken it has none to forget.
    #[inline(never)]
    fn kill_unseen(&mut self, info: &ComponentInfo, dead: Entity, sources: &mut &[SourceEntry], panics: &mut Panics) {
        self.watch_every_table();
        while let [entry, rest @ ..] = *sources {
            if let Some((source, field)) = *entry
                && let Some(at) = self.storage.locate(source)
            {
                let has_one_concern = !self.is_observed(at.table)
                    && self.watches.of(at.table).derived.len() == 1
                    && self.watches.of(at.table).families.is_empty();
                let links = self.derived.links.get_mut(info.id()).filter(|_| has_one_concern);
                let Some(store) = links else { return };
                if store.graph.take_link(source, (field, dead)) {
                    self.storage.despawn(at, panics);
                    self.note_dead_target(source);
                }
            }
            *sources = rest;
        }
    }

    #[inline]
    fn reap_source(
        &mut self,
        info: &'static ComponentInfo,
        source: Entity,
        (field, dead): FieldTarget,
        panics: &mut Panics,
    ) {
        let storage = &self.storage;
        let Some(store) = self.derived.links.get_mut(info.id()).filter(|_| storage.locate(source).is_some()) else {
            return;
        };
        // An observer may have written to it since the death, and only its value can tell.
        if store.unsynced(storage).contains(source.slot()) {
            return self.sync_source(info, source, panics);
        }
        // The strongest action needs nothing from the other fields, unless they are to be announced.
        if store.ops.field(field).on_dead == Some(OnDead::Despawn) && !self.observers.has(Topic::Link(info.id())) {
            if store.graph.take_link(source, (field, dead)) {
                self.kill(source, panics);
            }
            return;
        }
        let (ops, mut reactions) = (store.ops, LinkReactions::default());
        for field in ops.followed() {
            let store = self.derived.links.get_mut(info.id());
            if store.is_some_and(|store| store.graph.take_link(source, (field, dead))) {
                self.cut_dead_link(info, ops, source, (field, dead), &mut reactions, panics);
            }
        }
        self.conclude(source, &reactions, panics);
    }
}
