//! The steps around a spawn, an insert or a removal, whose new values are staged.

use super::families::ChangedComponents;
use super::links::LinkReactions;
use crate::component::info::{ComponentId, ComponentInfo};
use crate::derived::value_rules::has_acyclic_link;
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
    /// Calls `visit` with each component in one of a transition's lists. It goes by index, so that `visit` can have the
    /// world; nothing that runs in the middle of a change removes a transition.
    #[inline(always)]
    fn for_each_changed(
        &mut self,
        transition: TransitionId,
        list: impl Fn(&ComponentChanges) -> &[&'static ComponentInfo],
        mut visit: impl FnMut(&mut Self, &'static ComponentInfo),
    ) {
        for index in 0..list(self.storage.changes_of(transition)).len() {
            visit(self, list(self.storage.changes_of(transition))[index]);
        }
    }

    /// Spawns what is staged, as `pending` if there is one, with some of it disabled from the start.
    pub(in crate::world) fn spawn_watched(
        &mut self,
        transition: TransitionId,
        pending: Option<Entity>,
        disabled: &[ComponentId],
    ) -> Result<Entity, Error> {
        let table = self.storage.target_of(transition);
        self.watch_every_table();
        if !self.watches.of(table).derived.is_empty() {
            let entity = pending.or_else(|| self.storage.upcoming().next()).expect("there is always a next");
            self.check_values(transition, entity)?;
        }
        let entity = self.storage.spawn_staged(pending);
        for &component in disabled {
            self.storage.set_disabled(component, self.locate(entity)?, true);
        }

        let mut panics = Panics::default();
        self.after_change(entity, None, transition, &mut panics);
        if pending.is_some() {
            self.announce_links_to(entity, &mut panics);
        }
        self.finish(panics);
        Ok(entity)
    }

    /// Checks the rules that depend on the staged values. If one is broken, the values are dropped.
    #[inline]
    fn check_values(&mut self, transition: TransitionId, entity: Entity) -> Result<(), Error> {
        let (mut refusal, mut panics) = (None, Panics::default());
        // The search for a loop must not meet a link that a sweep is about to drop.
        if !self.unswept.fields.is_empty()
            && self.storage.changes_of(transition).arriving.iter().any(|info| has_acyclic_link(info))
        {
            self.sweep(&mut panics);
        }
        let (storage, derived) = (&self.storage, &mut self.derived);
        panics.catch(|| {
            for info in &storage.changes_of(transition).arriving {
                if let Err(error) = derived.check_staged(info, entity, storage) {
                    refusal = Some(error);
                    break;
                }
            }
        });
        if refusal.is_some() || panics.any() {
            self.storage.unstage(&mut panics);
        }
        panics.resume();
        match refusal {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    /// Checks a change to the entity, and announces what it is about to lose while that can be read.
    pub(in crate::world) fn before_change(
        &mut self,
        entity: Entity,
        from: Location,
        transition: TransitionId,
        panics: &mut Panics,
    ) -> Result<(), Error> {
        let target = self.storage.target_of(transition);
        self.watch_every_table();
        if !self.watches.of(target).derived.is_empty() {
            self.check_values(transition, entity)?;
        }
        if target != from.table {
            self.announce_exits(entity, from, Some(target), panics);
        }
        if self.observed(from.table).departures {
            self.for_each_changed(
                transition,
                |changes| &changes.replaced,
                |world, info| world.announce_discard(entity, from.table, info, panics),
            );
            self.for_each_changed(
                transition,
                |changes| &changes.removed,
                |world, info| world.announce_removal(entity, from.table, info, panics),
            );
        }
        Ok(())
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
        let (from, transition) = self.begin_exchange(entity, removed, given, panics)?;
        self.end_exchange(entity, from, transition, panics);
        Ok(())
    }

    /// The half of [`exchange_erased`](Self::exchange_erased) that can refuse. It leaves the new values staged.
    #[inline]
    pub(in crate::world) fn begin_exchange(
        &mut self,
        entity: Entity,
        removed: Vec<&'static ComponentInfo>,
        given: Vec<ErasedValue>,
        panics: &mut Panics,
    ) -> Result<(Location, TransitionId), Error> {
        let from = self.locate(entity)?;
        let request =
            TransitionRequest::listed(Some(from.table), removed, given.iter().map(ErasedValue::info).collect());
        let transition = self.storage.plan_listed(&request, Some(entity))?;
        self.storage.stage_erased(transition, given);
        self.before_change(entity, from, transition, panics)?;
        Ok((from, transition))
    }

    #[inline]
    pub(in crate::world) fn end_exchange(
        &mut self,
        entity: Entity,
        from: Location,
        transition: TransitionId,
        panics: &mut Panics,
    ) {
        self.storage.discard_staged(from, panics);
        self.after_change(entity, Some(from), transition, panics);
    }

    /// Announces that a value of an entity in `table` is about to be replaced or to go.
    #[inline]
    fn announce_discard(&mut self, entity: Entity, table: TableId, info: &'static ComponentInfo, panics: &mut Panics) {
        self.notify(Topic::Discard(info.id()), Notice::Entity(entity), panics);
        if self.watches.of(table).has_hooks && !self.cascade.is_importing {
            self.run_hook(info, Moment::Discarded, entity, panics);
        }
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
        self.announce_discard(entity, table, info, panics);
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

    /// Brings all derived state up to the change, and only then announces it. The entity was at `from`, unless it is
    /// new.
    pub(in crate::world) fn after_change(
        &mut self,
        entity: Entity,
        from: Option<Location>,
        transition: TransitionId,
        panics: &mut Panics,
    ) {
        let table = self.storage.target_of(transition);
        self.for_each_changed(transition, |changes| &changes.removed, |world, info| world.forget_value(entity, info));
        let mut reactions = LinkReactions::default();
        if !self.watches.of(table).derived.is_empty() {
            self.for_each_changed(
                transition,
                |changes| &changes.arriving,
                |world, info| {
                    if let Some(index) = world.derived.indexes.get_mut(info.id()) {
                        index.arrive(entity);
                    }
                    if world.derived.links.get(info.id()).is_some() {
                        world.reconcile(info, entity, true, &mut reactions, panics);
                    }
                },
            );
        }
        let changed = if from.is_some() { ChangedComponents::By(transition) } else { ChangedComponents::Everything };
        let memberships = self.review_families(entity, from, changed, panics);
        self.displace(entity, &reactions, panics);

        if self.observed(table).arrivals && self.is_alive(entity) {
            self.announce_arrivals(entity, from.is_none(), transition, panics);
        }
        self.announce_links(entity, &reactions, panics);
        self.announce_memberships(memberships, panics);
        self.act_on_dead_links(entity, &reactions, panics);
    }

    #[inline]
    fn announce_arrivals(&mut self, entity: Entity, is_new: bool, transition: TransitionId, panics: &mut Panics) {
        if self.watches.of(self.storage.target_of(transition)).has_hooks {
            self.for_each_changed(
                transition,
                |changes| &changes.added,
                |world, info| world.run_hook(info, Moment::Added, entity, panics),
            );
            self.for_each_changed(
                transition,
                |changes| &changes.arriving,
                |world, info| world.run_hook(info, Moment::Inserted, entity, panics),
            );
        }
        if is_new {
            self.notify(Topic::Spawn, Notice::Entity(entity), panics);
        }
        self.for_each_changed(
            transition,
            |changes| &changes.added,
            |world, info| {
                world.notify(Topic::Add(info.id()), Notice::Entity(entity), panics);
                world.notify(Topic::AnyAdd, Notice::Component(entity, info), panics);
            },
        );
        self.for_each_changed(
            transition,
            |changes| &changes.replaced,
            |world, info| world.notify(Topic::Replace(info.id()), Notice::Entity(entity), panics),
        );
        self.for_each_changed(
            transition,
            |changes| &changes.arriving,
            |world, info| world.notify(Topic::Insert(info.id()), Notice::Entity(entity), panics),
        );
    }
}
