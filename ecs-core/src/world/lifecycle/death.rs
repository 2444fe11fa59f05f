//! Ending entities, and then the links that named them.
//!
//! A death only digs a grave for each list of its sources. Reaping the graves may cause more deaths,
//! which dig more, so a chain of any depth is a loop.

use super::links::Aftermath;
use crate::base::panics::Panics;
use crate::identity::allocator::Location;
use crate::identity::component::ComponentInfo;
use crate::identity::entity::Entity;
use crate::identity::links::OnDead;
use crate::storage::loose::Loose;
use crate::view::links::graph::{Entry, Named};
use crate::view::links::ops::LinkOps;
use crate::view::rules;
use crate::world::observer::topic::{Notice, Topic};
use crate::world::state::World;

/// The sources that still name a dead entity through one component type.
pub(crate) struct Grave {
    info: &'static ComponentInfo,
    dead: Entity,
    sources: Vec<Entry>,
}

impl World {
    /// Despawns the entity if it is alive. The caller goes on to reap.
    pub(crate) fn kill(&mut self, entity: Entity, panics: &mut Panics) {
        let Some(location) = self.viewed.storage.locate(entity) else { return };
        if self.watches.is_quiet(location.table) {
            self.viewed.storage.despawn(location, panics);
            return self.dig_graves(entity);
        }
        self.announce_death(entity, location, panics);
        self.viewed.storage.despawn(location, panics);
        self.bury(entity, location, panics);
    }

    /// [`kill`](Self::kill) that keeps the values, less the links that they would carry out.
    pub(crate) fn extract(&mut self, entity: Entity, panics: &mut Panics) -> Vec<Loose> {
        let Some(location) = self.viewed.storage.locate(entity) else { return Vec::new() };
        self.announce_death(entity, location, panics);

        let storage = &mut self.viewed.storage;
        let mut is_emptied = |ops: &LinkOps| {
            panics.catch(|| ops.followed().all(|field| ops.empty(storage, entity, field, None))) == Some(true)
        };
        let linked = self.watches.of(location.table).derived.iter().copied();
        let stuck: Vec<_> = linked.filter(|info| LinkOps::find(info).is_some_and(|ops| !is_emptied(ops))).collect();
        let dropped = rules::dependents(storage.table(location.table).components(), &stuck);

        let mut values = storage.take(location);
        self.bury(entity, location, panics);
        for value in values.extract_if(.., |value| dropped.contains(&value.info())) {
            panics.catch(|| drop(value));
        }
        values
    }

    #[inline]
    fn announce_death(&mut self, entity: Entity, Location { table, .. }: Location, panics: &mut Panics) {
        self.watch_every_table();
        let observed = self.watches.of(table).observed;
        if observed {
            self.notify(Topic::Despawn, Notice::Entity(entity), panics);
        }
        if !self.watches.of(table).families.is_empty() {
            self.announce_exits(entity, table, None, panics);
        }
        for column in 0..if observed { self.viewed.storage.table(table).components().len() } else { 0 } {
            let info = self.viewed.storage.table(table).components().nth(column).expect("it is in range");
            self.announce_removal(entity, info, panics);
        }
    }

    /// Takes an entity that was at `location` out of the derived state.
    #[inline]
    fn bury(&mut self, entity: Entity, Location { table, .. }: Location, panics: &mut Panics) {
        for index in 0..self.watches.of(table).derived.len() {
            self.forget_value(entity, self.watches.of(table).derived[index], panics);
        }
        if !self.watches.of(table).families.is_empty() {
            self.review_families(entity, Some(table), None, panics);
        }
        self.dig_graves(entity);
    }

    /// Gives up an entity that was promised to a command, if that command never spawned it.
    pub(crate) fn abandon(&mut self, entity: Entity) {
        if self.viewed.storage.abandon(entity) {
            self.dig_graves(entity);
        }
    }

    #[inline(always)]
    fn dig_graves(&mut self, dead: Entity) {
        let derived = &mut self.viewed.derived;
        for &info in &derived.linking {
            if let Some(sources) = derived.links.get_mut(info.id()).and_then(|store| store.graph.take_sources(dead)) {
                self.graves.push_back(Grave { info, dead, sources });
            }
        }
        if !derived.resource_links.is_empty() {
            derived.resource_links.note_death(&self.viewed.storage, dead);
        }
    }

    /// Deals with every link to a dead entity, oldest first.
    pub(super) fn reap(&mut self, panics: &mut Panics) {
        while let Some(Grave { info, dead, sources }) = self.graves.pop_front() {
            let mut rest = &sources[..];
            self.reap_unseen(info, dead, &mut rest, panics);
            for &(source, field) in rest.iter().flatten() {
                self.reap_source(info, source, (field, dead), panics);
            }
            if let Some(store) = self.viewed.derived.links.get_mut(info.id()) {
                store.graph.recycle(dead, sources);
            }
        }
    }

    /// Deals with the sources in a tight loop, for as long as all need the same and nobody is watching.
    #[inline]
    fn reap_unseen(&mut self, info: &ComponentInfo, dead: Entity, sources: &mut &[Entry], panics: &mut Panics) {
        let (storage, derived) = (&mut self.viewed.storage, &mut self.viewed.derived);
        let Some(store) = derived.links.get_mut(info.id()) else { return };
        if self.observers.want_links_of(info.id())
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
    fn kill_unseen(&mut self, info: &ComponentInfo, dead: Entity, sources: &mut &[Entry], panics: &mut Panics) {
        self.watch_every_table();
        while let [entry, rest @ ..] = *sources {
            if let Some((source, field)) = *entry
                && let Some(at) = self.viewed.storage.locate(source)
            {
                let links =
                    self.viewed.derived.links.get_mut(info.id()).filter(|_| self.watches.of(at.table).has_one_concern);
                let Some(store) = links else { return };
                if store.graph.take_link(source, (field, dead)) {
                    self.viewed.storage.despawn(at, panics);
                    self.dig_graves(source);
                }
            }
            *sources = rest;
        }
    }

    #[inline]
    fn reap_source(&mut self, info: &'static ComponentInfo, source: Entity, (field, dead): Named, panics: &mut Panics) {
        let storage = &self.viewed.storage;
        let Some(store) = self.viewed.derived.links.get_mut(info.id()).filter(|_| storage.locate(source).is_some())
        else {
            return;
        };
        // An observer may have written to it since the death, and only its value can tell.
        if store.unsynced(storage).contains(source.slot()) {
            return self.sync_source(info, source, panics);
        }
        // The strongest action needs nothing from the other fields, unless they are to be announced.
        if store.ops.field(field).on_dead == Some(OnDead::Despawn) && !self.observers.want_links_of(info.id()) {
            if store.graph.take_link(source, (field, dead)) {
                self.kill(source, panics);
            }
            return;
        }
        let (ops, mut aftermath) = (store.ops, Aftermath::default());
        for field in ops.followed() {
            let store = self.viewed.derived.links.get_mut(info.id());
            if store.is_some_and(|store| store.graph.take_link(source, (field, dead))) {
                self.cut_dead_link(info, ops, source, (field, dead), &mut aftermath, panics);
            }
        }
        self.conclude(source, &aftermath, panics);
    }
}
