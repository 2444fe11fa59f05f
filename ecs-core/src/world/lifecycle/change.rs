//! The steps around a spawn, an insert or a removal, whose new values are staged.

use std::sync::Arc;

use super::links::LinkReactions;
use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::error::kinds::Error;
use crate::storage::transition::{ComponentChanges, TransitionId, TransitionRequest};
use crate::storage::value::ErasedValue;
use crate::util::panics::Panics;
use crate::world::hooks::Moment;
use crate::world::parts::topic::{Notice, Topic};
use crate::world::state::World;

impl World {
    /// Spawns what is staged, as `pending` if there is one, with some of it disabled from the start.
    pub(in crate::world) fn spawn_watched(
        &mut self,
        transition: TransitionId,
        pending: Option<Entity>,
        disabled: &[&ComponentInfo],
    ) -> Result<Entity, Error> {
        let (table, changes) = (self.storage.target_of(transition), self.storage.changes_of(transition));
        self.watch_every_table();
        if !self.watches.of(table).derived.is_empty() {
            let entity = pending.or_else(|| self.storage.upcoming().next()).expect("there is always a next");
            self.check_values(&changes, entity)?;
        }
        let entity = self.storage.spawn_staged(pending);
        for info in disabled {
            self.storage.set_disabled(info.id(), self.locate(entity)?, true);
        }

        let mut panics = Panics::default();
        self.after_change(entity, None, table, &changes, &mut panics);
        if pending.is_some() {
            self.announce_links_to(entity, &mut panics);
        }
        self.finish(panics);
        Ok(entity)
    }

    /// Checks the rules that depend on the staged values. If one is broken, the values are dropped.
    fn check_values(&mut self, changes: &ComponentChanges, entity: Entity) -> Result<(), Error> {
        let mut panics = Panics::default();
        let verdict = panics.catch(|| {
            // The search for a loop must not meet a link that a sweep is about to drop.
            if !self.unswept.fields.is_empty() && changes.arriving().any(has_acyclic_link) {
                let mut panics = Panics::default();
                self.sweep(&mut panics);
                panics.resume();
            }
            for info in changes.arriving() {
                self.check_unique(info, entity)?;
                self.check_acyclic(info, entity)?;
            }
            Ok(())
        });
        if !matches!(verdict, Some(Ok(()))) {
            self.storage.unstage(&mut panics);
        }
        panics.resume();
        verdict.unwrap_or(Ok(()))
    }

    /// Also finds the staged value's place in its index, unique or not.
    #[inline]
    fn check_unique(&mut self, info: &'static ComponentInfo, entity: Entity) -> Result<(), Error> {
        let Some(index) = self.derived.indexes.get_mut(info.id()) else { return Ok(()) };
        let value = self.storage.staged(info.id()).expect("an arriving value is staged");
        if index.ops.unique
            && let holder @ Some(_) = index.group(&self.storage, value).find(|&other| other != entity)
        {
            return Err(Error::DuplicateValue { component: info.name(), holder });
        }
        index.prepare(&self.storage, value);
        Ok(())
    }

    #[inline]
    fn check_acyclic(&mut self, info: &'static ComponentInfo, entity: Entity) -> Result<(), Error> {
        let Some(store) = self.derived.links.get_mut(info.id()).filter(|_| has_acyclic_link(info)) else {
            return Ok(());
        };
        match store.find_loop(&self.storage, entity, self.storage.staged(info.id())) {
            Some(target) => Err(Error::LinkCycle { entity, target, component: info.name() }),
            None => Ok(()),
        }
    }

    /// Checks a change to the entity, and announces what it is about to lose while that can be read. Gives what
    /// [`after_change`](Self::after_change) needs.
    pub(in crate::world) fn before_change(
        &mut self,
        entity: Entity,
        from: Location,
        transition: TransitionId,
        panics: &mut Panics,
    ) -> Result<Arc<ComponentChanges>, Error> {
        let (target, changes) = (self.storage.target_of(transition), self.storage.changes_of(transition));
        self.watch_every_table();
        if !self.watches.of(target).derived.is_empty() {
            self.check_values(&changes, entity)?;
        }
        if target != from.table {
            self.announce_exits(entity, from, Some(target), panics);
        }
        if !changes.removed.is_empty() && self.is_observed(from.table) {
            for info in &changes.removed {
                self.announce_removal(entity, from.table, info, panics);
            }
        }
        Ok(changes)
    }

    /// [`exchange`](Self::exchange) for types that are known only at run time. It drops what it removes, and the caller
    /// goes on to finish.
    pub(in crate::world) fn exchange_erased(
        &mut self,
        entity: Entity,
        removed: Vec<&'static ComponentInfo>,
        given: Vec<ErasedValue>,
        panics: &mut Panics,
    ) -> Result<(), Error> {
        let from = self.locate(entity)?;
        let request =
            TransitionRequest::listed(Some(from.table), removed, given.iter().map(ErasedValue::info).collect());
        let transition = self.storage.plan_listed(&request, Some(entity))?;
        self.storage.stage_erased(transition, given);
        let changes = self.before_change(entity, from, transition, panics)?;
        self.storage.discard_staged(from, panics);
        self.after_change(entity, Some(from), self.storage.target_of(transition), &changes, panics);
        Ok(())
    }

    /// Announces that a component of an entity in `table` is about to go.
    #[inline]
    pub(super) fn announce_removal(
        &mut self,
        entity: Entity,
        table: TableId,
        info: &'static ComponentInfo,
        panics: &mut Panics,
    ) {
        self.notify(Topic::Remove(info.id()), Notice::Entity(entity), panics);
        self.notify(Topic::AnyRemove, Notice::Component(entity, info), panics);
        if self.watches.of(table).has_hooks {
            self.run_hook(info, Moment::Removed, entity, panics);
        }
        if self.observers.has(Topic::Link(info.id())) {
            self.announce_link_endings(entity, info, panics);
        }
    }

    /// Takes a component that has gone out of its links and its index.
    #[inline]
    pub(super) fn forget_value(&mut self, entity: Entity, info: &ComponentInfo) {
        if let Some(store) = self.derived.links.get_mut(info.id()) {
            store.remove_source(entity);
        }
        if let Some(index) = self.derived.indexes.get_mut(info.id()) {
            index.remove(entity);
        }
    }

    /// Brings all derived state up to the change, and only then announces it. The entity is now in `table`, and was at
    /// `from` unless it is new.
    pub(in crate::world) fn after_change(
        &mut self,
        entity: Entity,
        from: Option<Location>,
        table: TableId,
        changes: &ComponentChanges,
        panics: &mut Panics,
    ) {
        for info in &changes.removed {
            self.forget_value(entity, info);
        }
        let mut reactions = LinkReactions::default();
        if !self.watches.of(table).derived.is_empty() {
            for info in changes.arriving() {
                if let Some(index) = self.derived.indexes.get_mut(info.id()) {
                    index.arrive(entity);
                }
                if self.derived.links.get(info.id()).is_some() {
                    self.reconcile(info, entity, true, &mut reactions, panics);
                }
            }
        }
        let is_changed =
            |info: &ComponentInfo| changes.arriving().chain(changes.removed.iter().copied()).any(|other| other == info);
        let memberships = self.review_families(entity, from, from.map(|_| &is_changed as _), panics);
        self.displace(entity, &reactions, panics);

        if self.is_observed(table) && self.is_alive(entity) {
            self.announce_arrivals(entity, from.is_none(), table, changes, panics);
        }
        self.announce_links(entity, &reactions, panics);
        self.announce_memberships(memberships, panics);
        self.act_on_dead_links(entity, &reactions, panics);
    }

    #[inline]
    fn announce_arrivals(
        &mut self,
        entity: Entity,
        is_new: bool,
        table: TableId,
        changes: &ComponentChanges,
        panics: &mut Panics,
    ) {
        if self.watches.of(table).has_hooks {
            for info in &changes.added {
                self.run_hook(info, Moment::Added, entity, panics);
            }
        }
        if is_new {
            self.notify(Topic::Spawn, Notice::Entity(entity), panics);
        }
        for info in &changes.added {
            self.notify(Topic::Add(info.id()), Notice::Entity(entity), panics);
            self.notify(Topic::AnyAdd, Notice::Component(entity, info), panics);
        }
        for info in &changes.replaced {
            self.notify(Topic::Replace(info.id()), Notice::Entity(entity), panics);
        }
    }
}

#[inline]
fn has_acyclic_link(component: &ComponentInfo) -> bool {
    component.declaration.links.iter().any(|field| field.acyclic)
}
