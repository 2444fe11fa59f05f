//! The steps around a spawn, an insert or a removal, whose new values are staged.

use super::links::LinkReactions;
use crate::component::info::ComponentInfo;
use crate::derived::family::tracked::FamilyId;
use crate::derived::links::walk::LinkReader;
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
        let changes = self.storage.changes_of(transition);
        let entity = pending.or_else(|| self.storage.upcoming().next()).expect("there is always a next");
        self.check_values(&changes, entity)?;
        self.storage.spawn_staged(pending);
        for info in disabled {
            let at = self.locate(entity)?;
            self.storage.set_disabled(info.id(), at, true);
        }

        let mut panics = Panics::default();
        self.after_change(entity, None, &changes, &mut panics);
        if pending.is_some() {
            self.announce_links_to(entity, &mut panics);
        }
        self.finish(panics);
        Ok(entity)
    }

    /// Checks the rules that depend on the staged values. If one is broken, the values are dropped.
    fn check_values(&mut self, changes: &ComponentChanges, entity: Entity) -> Result<(), Error> {
        self.watch_every_table();
        let mut panics = Panics::default();
        let verdict = panics.catch(|| changes.arriving().try_for_each(|info| self.check_value(info, entity)));
        if verdict != Some(Ok(())) {
            for info in changes.arriving() {
                self.derived.indexes.get_mut(info.id()).into_iter().for_each(|index| index.cancel(&mut panics));
            }
            self.storage.unstage(&mut panics);
        }
        panics.resume();
        verdict.unwrap_or(Ok(()))
    }

    fn check_value(&mut self, info: &'static ComponentInfo, entity: Entity) -> Result<(), Error> {
        let (storage, derived) = (&self.storage, &mut self.derived);
        if let Some(index) = derived.indexes.get_mut(info.id()) {
            index.prepare(storage, None);
            if let Some(Some(holder)) = index.holder().filter(|holder| index.unique && *holder != Some(entity)) {
                return Err(Error::DuplicateValue { component: info.name(), holder: Some(holder) });
            }
        }
        let Some(store) =
            derived.links.get(info.id()).filter(|store| store.ops.fields.iter().any(|field| field.acyclic))
        else {
            return Ok(());
        };
        let mut named = Vec::new();
        store.ops.read(storage, None, &mut named);
        let loops = |&&(field, target): &&(u16, Entity)| {
            let field = store.ops.field(field);
            field.acyclic
                && LinkReader::new(store, storage, Some(field.name))
                    .only(|field| field.acyclic)
                    .would_loop(entity, target)
        };
        named
            .iter()
            .find(loops)
            .map_or(Ok(()), |&(_, target)| Err(Error::LinkCycle { entity, target, component: info.name() }))
    }

    /// Checks a change to the entity, and announces what it is about to lose while that can be read.
    pub(in crate::world) fn open_change(
        &mut self,
        entity: Entity,
        from: Location,
        transition: TransitionId,
        panics: &mut Panics,
    ) -> Result<(), Error> {
        let changes = self.storage.changes_of(transition);
        self.check_values(&changes, entity)?;
        self.announce_exits(entity, from.table, Some(self.storage.target_of(transition)), panics);
        for info in &changes.removed {
            self.announce_removal(entity, info, panics);
        }
        Ok(())
    }

    pub(in crate::world) fn close_change(
        &mut self,
        entity: Entity,
        from: Location,
        transition: TransitionId,
        panics: &mut Panics,
    ) {
        self.after_change(entity, Some(from.table), &self.storage.changes_of(transition), panics);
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
        self.open_change(entity, from, transition, panics)?;
        self.storage.discard_staged(from, panics);
        self.close_change(entity, from, transition, panics);
        Ok(())
    }

    /// Announces that the entity leaves the families of `source` that do not admit `target`.
    pub(super) fn announce_exits(
        &mut self,
        entity: Entity,
        source: TableId,
        target: Option<TableId>,
        panics: &mut Panics,
    ) {
        for index in 0..self.watches.of(source).families.len() {
            let family = self.watches.of(source).families[index];
            let may_stay = target.is_some_and(|target| self.watches.of(target).families.contains(&family));
            if !may_stay && self.derived.families.get_mut(family).announce_exit(entity) {
                self.notify(Topic::Exit(family), Notice::Entity(entity), panics);
            }
        }
    }

    pub(super) fn announce_removal(&mut self, entity: Entity, info: &'static ComponentInfo, panics: &mut Panics) {
        self.notify(Topic::Remove(info.id()), Notice::Entity(entity), panics);
        self.notify(Topic::AnyRemove, Notice::Component(entity, info), panics);
        self.run_hook(info, Moment::Removed, entity, panics);
        self.announce_link_endings(entity, info, panics);
    }

    /// Takes a component that has gone out of the derived state.
    #[inline]
    pub(super) fn forget_value(&mut self, entity: Entity, info: &ComponentInfo, panics: &mut Panics) {
        if let Some(store) = self.derived.links.get_mut(info.id()) {
            store.remove_source(&self.storage, entity);
        }
        if let Some(index) = self.derived.indexes.get_mut(info.id()) {
            index.place(entity, panics);
        }
    }

    /// Brings all derived state up to the change, and only then announces it. `source` is the table
    /// that the entity was in, unless it is new.
    fn after_change(
        &mut self,
        entity: Entity,
        source: Option<TableId>,
        changes: &ComponentChanges,
        panics: &mut Panics,
    ) {
        for info in &changes.removed {
            self.forget_value(entity, info, panics);
        }
        let mut links = LinkReactions::default();
        for info in changes.arriving() {
            let index = self.derived.indexes.get_mut(info.id());
            index.filter(|index| index.holder().is_some()).into_iter().for_each(|index| index.place(entity, panics));
            self.reconcile(info, entity, true, &mut links, panics);
        }
        let is_changed =
            |info: &ComponentInfo| changes.arriving().chain(changes.removed.iter().copied()).any(|other| other == info);
        let news = self.review_families(entity, source, source.map(|_| &is_changed as _), panics);
        self.displace(entity, &links, panics);

        if self.storage.locate(entity).is_some_and(|at| self.is_observed(at.table)) {
            for info in &changes.added {
                self.run_hook(info, Moment::Added, entity, panics);
            }
            if source.is_none() {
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
        self.announce_links(entity, &links, panics);
        self.announce_membership(news, panics);
        self.act_on_dead_links(entity, &links, panics);
    }

    /// Looks again at the entity's place in the families of its table and of `source`: those that
    /// depend on a changed component, or with `None`, all of them.
    pub(in crate::world) fn review_families(
        &mut self,
        entity: Entity,
        source: Option<TableId>,
        is_changed: Option<&dyn Fn(&ComponentInfo) -> bool>,
        panics: &mut Panics,
    ) -> Vec<(FamilyId, Entity, bool)> {
        let (storage, families) = (&self.storage, &mut self.derived.families);
        let families_of = |table: Option<TableId>| table.map_or(&[][..], |table| &self.watches.of(table).families);
        let (old, new) = (families_of(source), families_of(storage.locate(entity).map(|at| at.table)));
        let mut news = Vec::new();
        for &id in old.iter().filter(|id| !new.contains(id)).chain(new) {
            let family = families.get_mut(id);
            if is_changed.is_none_or(|is_changed| family.matcher.components().any(is_changed))
                && let Some(member) = family.review(storage, entity, panics)
                && self.observers.len() > 0
            {
                news.push((id, entity, member));
            }
        }
        news
    }

    pub(in crate::world) fn announce_membership(&mut self, news: Vec<(FamilyId, Entity, bool)>, panics: &mut Panics) {
        for (family, entity, member) in news {
            self.notify(
                if member { Topic::Enter(family) } else { Topic::Exit(family) },
                Notice::Entity(entity),
                panics,
            );
        }
    }
}
