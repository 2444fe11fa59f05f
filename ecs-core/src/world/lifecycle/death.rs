//! Ending entities, and then the links that named them.
//!
//! A death only queues its lists of sources. *Reaping* then visits each source and does what its field asks for. That
//! may cause more deaths, which join the queue, so a chain of any depth is one loop.

use super::families::ChangedComponents;
use super::links::LinkReactions;
use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::entity::location::Location;
use crate::storage::value::ErasedValue;
use crate::util::panics::Panics;
use crate::world::parts::pending::DeadTarget;
use crate::world::parts::topic::{Notice, Topic};
use crate::world::state::World;

impl World {
    /// Despawns the entity if it is alive. The caller goes on to sync.
    #[inline]
    pub(in crate::world) fn kill(&mut self, entity: Entity, panics: &mut Panics) {
        let Some(at) = self.storage.locate(entity) else { return };
        self.sweep_source(entity, panics);

        self.announce_death(entity, at, panics);
        self.storage.despawn(at, panics);
        self.forget_entity(entity, at, panics);
    }

    /// Tells observers that the entity is about to be [extracted](Self::extract).
    pub(in crate::world) fn announce_extraction(&mut self, entity: Entity, panics: &mut Panics) {
        if let Some(at) = self.storage.locate(entity) {
            self.announce_death(entity, at, panics);
        }
    }

    /// The rest of a [`kill`](Self::kill), which keeps the values. Their links still name what they did.
    pub(in crate::world) fn extract(&mut self, entity: Entity, panics: &mut Panics) -> Vec<ErasedValue> {
        let Some(at) = self.storage.locate(entity) else { return Vec::new() };
        let values = self.storage.take(at);
        self.forget_entity(entity, at, panics);
        values
    }

    #[inline(always)]
    fn announce_death(&mut self, entity: Entity, at: Location, panics: &mut Panics) {
        let table = at.table;
        if self.observed(table).departures {
            self.notify(Topic::Despawn, Notice::Entity(entity), panics);
            self.announce_exits(entity, at, None, panics);
            for column in 0..self.storage.table(table).width() {
                self.announce_removal(entity, table, self.storage.table(table).component(column), panics);
            }
            if self.entity_observers.len() > 0 {
                for ended in self.entity_observers.remove_entity(entity) {
                    panics.catch(|| drop(ended));
                }
            }
        } else {
            self.announce_exits(entity, at, None, panics);
        }
    }

    /// Takes an entity that was at `from` out of the derived state.
    #[inline(always)]
    fn forget_entity(&mut self, entity: Entity, from: Location, panics: &mut Panics) {
        for index in 0..self.watches.of(from.table).derived.len() {
            self.forget_value(entity, self.watches.of(from.table).derived[index]);
        }
        if !self.watches.of(from.table).families.is_empty() {
            self.review_families(entity, Some(from), ChangedComponents::Everything, panics);
        }
        self.queue_sources(entity);
    }

    /// Gives up an entity that was promised to a command, if that command never spawned it.
    #[inline]
    pub(in crate::world) fn abandon(&mut self, entity: Entity) {
        if self.storage.abandon(entity) {
            self.queue_sources(entity);
        }
    }

    #[inline(always)]
    fn queue_sources(&mut self, dead: Entity) {
        for &info in &self.derived.linking {
            if let Some(sources) = self.derived.links.get_mut(info.id()).and_then(|store| store.graph.detach(dead)) {
                self.dead_targets.push_back(DeadTarget { info, dead, sources });
            }
        }
        if !self.derived.resource_links.is_empty() {
            self.cascade.owes_sync |= self.derived.resource_links.note_death(&self.storage, dead);
        }
    }

    /// Deals with every link to a dead entity, oldest first.
    pub(super) fn reap(&mut self, panics: &mut Panics) {
        while let Some(DeadTarget { info, dead, sources }) = self.dead_targets.pop_front() {
            let mut entries = sources.entries();
            self.derived.link_store(info).prefetch_sources(&self.storage, sources.entries());
            // With no observer to tell and no index to keep, the sources can be dealt with in one loop.
            if !self.has_observers(Topic::Link(info.id()))
                && self.derived.indexes.get(info.id()).is_none()
                && let Some(stuck) =
                    self.derived.link_store(info).clear_sources(&mut self.storage, dead, &mut entries, panics)
            {
                self.remove_with_dependents(stuck, &[info], panics);
            }

            for index in entries {
                if let Some((source, _)) = self.derived.link_store(info).graph.incoming().entry(index).get() {
                    self.reap_source(info, source, dead, panics);
                }
            }
            self.derived.link_store(info).graph.release(sources);
        }
        self.sweep_for_filters(panics);
    }

    /// Deals with all of the source's fields that name `dead` at once, so that the strongest action wins: despawn,
    /// then remove, then clear.
    #[inline(always)]
    fn reap_source(&mut self, info: &'static ComponentInfo, source: Entity, dead: Entity, panics: &mut Panics) {
        if !self.is_alive(source) {
            return;
        }
        let store = self.derived.link_store(info);
        // An observer may have written to it since the death, and then only its value can tell.
        if store.suspects(&self.storage, panics).contains(source.slot()) {
            return self.sync_source(info, source, panics);
        }
        let mut reactions = LinkReactions::default();
        for field in store.ops.followed() {
            if self.derived.link_store(info).graph.cut(source, (field, dead)) {
                self.react_to_death(info, source, (field, dead), &mut reactions, panics);
            }
        }
        self.conclude(source, &reactions, panics);
    }
}
