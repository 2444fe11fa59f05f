//! Telling observers and hooks, and knowing when nobody needs to be told.

use std::any::{Any, TypeId};
use std::sync::Arc;

use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::entity::location::TableId;
use crate::error::kinds::Error;
use crate::util::panics::Panics;
use crate::world::hooks::{Hooks, MidChange, Moment};
use crate::world::parts::entity_observers::EntityObserver;
use crate::world::parts::observers::{InstalledObserver, ListId, ObserverId};
use crate::world::parts::topic::{Notice, Topic};
use crate::world::parts::watches::Observed;
use crate::world::state::World;

impl World {
    /// Looks at the tables that have no watch yet. This comes before an entity enters one of them.
    #[inline]
    pub(in crate::world) fn watch_every_table(&mut self) {
        while self.watches.len() < self.storage.tables().len() {
            self.watch_next_table();
        }
    }

    #[cold]
    fn watch_next_table(&mut self) {
        let table = TableId::new(self.watches.len());
        let mut components: Vec<_> = self.storage.table(table).components().collect();
        let has_hooks = components.iter().any(|info| Hooks::of(info).is_some());
        components.retain(|info| self.derived.provide_for(info, &mut self.storage));
        self.watches.push(components, self.derived.families.admitting(&self.storage, table), has_hooks);
    }

    /// What observers and hooks want to hear of the entities of the table.
    #[inline(always)]
    pub(super) fn observed(&mut self, table: TableId) -> Observed {
        self.watch_every_table();
        self.watches.observed(table, || {
            let observed = self.observers.interest_in(self.storage.table(table));
            // An entity's own observers end with it.
            Observed { departures: observed.departures || self.entity_observers.len() > 0, ..observed }
        })
    }

    /// Whether nobody at all cares about the entities of the table, so that a change to them is only the move.
    #[inline(always)]
    pub(in crate::world) fn is_quiet(&mut self, table: TableId) -> bool {
        self.watches.is_quiet(table) || (!self.watches.is_current(table) && self.has_become_quiet(table))
    }

    #[inline(never)]
    fn has_become_quiet(&mut self, table: TableId) -> bool {
        self.observed(table);
        self.watches.is_quiet(table)
    }

    /// Whether a notice of the topic would reach anyone.
    #[inline(always)]
    pub(crate) fn has_observers(&self, topic: Topic) -> bool {
        self.observers.has(topic)
    }

    pub(crate) fn has_observer_even_if_muted(&self, topic: Topic) -> bool {
        self.observers.list_of(topic).is_some()
    }

    /// Runs the topic's observers. Their commands wait for [`finish`](Self::finish).
    #[inline(always)]
    pub(crate) fn notify(&mut self, topic: Topic, notice: Notice<'_>, panics: &mut Panics) {
        if let Some(list) = self.observers.listening_to(topic) {
            self.run_observers(list, &notice, panics);
        }
    }

    fn run_observers(&mut self, list: ListId, notice: &Notice<'_>, panics: &mut Panics) {
        self.sweep(panics);
        self.for_each_observer(list, |world, observer| observer.notify(world, notice, panics));
    }

    /// `visit` must not panic.
    #[inline]
    fn for_each_observer(&mut self, list: ListId, mut visit: impl FnMut(&mut Self, &mut InstalledObserver<Self>)) {
        // Out of the world while they borrow it. None of them can add or remove an observer.
        let mut entries = self.observers.take(list);
        self.cascade.observers_running += 1;
        for observer in entries.iter_mut().filter_map(|(_, observer)| observer.as_mut()) {
            visit(self, observer);
        }
        self.cascade.observers_running -= 1;
        self.observers.put_back(list, entries);
    }

    /// Tells one observer of every component that there is, in the order of the entities.
    pub(crate) fn notify_of_every_component(&mut self, observer: &mut InstalledObserver<Self>, panics: &mut Panics) {
        let mut entities = self.entities();
        entities.sort_unstable();
        for entity in entities {
            for component in self.components(entity).into_iter().flatten().collect::<Vec<_>>() {
                observer.notify(self, &Notice::Component(entity, component), panics);
            }
        }
    }

    /// After a restore, announces every component to those observers of the topic that ask for it, as a transient
    /// handler's `register` does.
    pub(in crate::world) fn notify_of_restore(&mut self, topic: Topic, panics: &mut Panics) {
        if let Some(list) = self.observers.listening_to(topic) {
            self.for_each_observer(list, |world, observer| {
                if observer.interest.restores {
                    world.notify_of_every_component(observer, panics);
                }
            });
        }
    }

    pub(super) fn run_hook(&mut self, component: &ComponentInfo, moment: Moment, entity: Entity, panics: &mut Panics) {
        if let Some(hook) = Hooks::of(component).and_then(|hooks| hooks.hooks[moment as usize]) {
            self.run_as_observer(panics, |world| hook(world, entity));
        }
    }

    /// Calls a behaviour's method as an observer is called. Its commands wait for [`finish`](Self::finish).
    #[inline]
    pub(crate) fn run_as_observer(&mut self, panics: &mut Panics, method: impl FnOnce(MidChange<'_>)) {
        self.sweep(panics);
        self.cascade.observers_running += 1;
        panics.catch(|| method(MidChange(self)));
        self.cascade.observers_running -= 1;
    }

    #[inline]
    pub(crate) fn observers_of(&self, entity: Entity) -> &[EntityObserver] {
        self.entity_observers.of(entity)
    }

    pub(crate) fn add_entity_observer(
        &mut self,
        entity: Entity,
        closure: Arc<dyn Any + Send + Sync>,
    ) -> Result<ObserverId, Error> {
        self.locate(entity)?;
        if self.entity_observers.len() == 0 {
            self.watches.observers_changed();
        }
        Ok(self.entity_observers.add(entity, closure))
    }

    /// Runs `work` with no observer being told of what it does. `work` must not panic.
    pub(in crate::world) fn unobserved(&mut self, work: impl FnOnce(&mut Self)) {
        let was_muted = std::mem::replace(&mut self.observers.is_muted, true);
        work(self);
        self.observers.is_muted = was_muted;
    }

    /// The observer that this type names, if it has been added.
    pub(crate) fn find_observer(&self, name: TypeId) -> Option<ObserverId> {
        self.observers.find(name)
    }

    pub(crate) fn add_observer(&mut self, topic: Topic, observer: InstalledObserver<Self>) -> ObserverId {
        self.watches.observers_changed();
        self.observers.add(topic, observer)
    }

    /// Removes an observer.
    ///
    /// # Errors
    /// If it has been removed already, or is of another world.
    pub fn unobserve(&mut self, observer: ObserverId) -> Result<(), Error> {
        if self.entity_observers.remove(observer).is_some() {
            return Ok(());
        }
        self.watches.observers_changed();
        self.observers.remove(observer).map(drop).ok_or(Error::UnknownObserver)
    }
}
