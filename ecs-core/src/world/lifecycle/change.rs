//! The steps around a spawn, an insert or a removal, whose new values are staged.

use super::links::Aftermath;
use crate::base::panics::Panics;
use crate::identity::allocator::{Location, TableId};
use crate::identity::component::ComponentInfo;
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::storage::transition::{Delta, TransitionId};
use crate::view::family::tracked::FamilyId;
use crate::view::links::walk::Reader;
use crate::world::observer::topic::{Notice, Topic};
use crate::world::state::World;
use crate::world::system::method::Moment;

impl World {
    /// Spawns what is staged, as `pending` if there is one, with some of it disabled from the start.
    pub(crate) fn spawn_watched(
        &mut self,
        transition: TransitionId,
        pending: Option<Entity>,
        disabled: &[&ComponentInfo],
    ) -> Result<Entity, Error> {
        let delta = self.viewed.storage.delta_of(transition);
        let entity = pending.or_else(|| self.viewed.storage.upcoming().next()).expect("there is always a next");
        self.vet(&delta, entity)?;
        self.viewed.storage.spawn_staged(pending);
        for info in disabled {
            let at = self.locate(entity)?;
            self.viewed.storage.set_disabled(info.id(), at, true);
        }

        let mut panics = Panics::default();
        self.after_change(entity, None, &delta, &mut panics);
        if pending.is_some() {
            self.announce_links_to(entity, &mut panics);
        }
        self.finish(panics);
        Ok(entity)
    }

    /// Checks the rules that depend on the staged values. If one is broken, the values are dropped.
    fn vet(&mut self, delta: &Delta, entity: Entity) -> Result<(), Error> {
        self.watch_every_table();
        let mut panics = Panics::default();
        let verdict = panics.catch(|| delta.arriving().try_for_each(|info| self.vet_value(info, entity)));
        if verdict != Some(Ok(())) {
            for info in delta.arriving() {
                self.viewed.derived.indexes.get_mut(info.id()).into_iter().for_each(|index| index.cancel(&mut panics));
            }
            self.viewed.storage.unstage(&mut panics);
        }
        panics.resume();
        verdict.unwrap_or(Ok(()))
    }

    fn vet_value(&mut self, info: &'static ComponentInfo, entity: Entity) -> Result<(), Error> {
        let (storage, derived) = (&self.viewed.storage, &mut self.viewed.derived);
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
                && Reader::new(store, storage, Some(field.name)).only(|field| field.acyclic).would_loop(entity, target)
        };
        named
            .iter()
            .find(loops)
            .map_or(Ok(()), |&(_, target)| Err(Error::LinkCycle { entity, target, component: info.name() }))
    }

    /// Checks a change to the entity, and announces what it is about to lose while that can be read.
    pub(crate) fn open_change(
        &mut self,
        entity: Entity,
        from: Location,
        transition: TransitionId,
        panics: &mut Panics,
    ) -> Result<(), Error> {
        let delta = self.viewed.storage.delta_of(transition);
        self.vet(&delta, entity)?;
        self.announce_exits(entity, from.table, Some(self.viewed.storage.target_of(transition)), panics);
        for info in &delta.removed {
            self.announce_removal(entity, info, panics);
        }
        Ok(())
    }

    pub(crate) fn close_change(
        &mut self,
        entity: Entity,
        from: Location,
        transition: TransitionId,
        panics: &mut Panics,
    ) {
        self.after_change(entity, Some(from.table), &self.viewed.storage.delta_of(transition), panics);
    }

    /// Follows a transition that only removes, and drops the values.
    pub(crate) fn discard_planned(
        &mut self,
        entity: Entity,
        from: Location,
        transition: TransitionId,
        panics: &mut Panics,
    ) {
        self.viewed.storage.stage_loose(transition, Vec::new());
        self.open_change(entity, from, transition, panics).expect("there is no new value to refuse");
        self.viewed.storage.discard_staged(from, panics);
        self.close_change(entity, from, transition, panics);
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
            if !may_stay && self.viewed.derived.families.get_mut(family).announce_exit(entity) {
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
        if let Some(store) = self.viewed.derived.links.get_mut(info.id()) {
            store.remove_source(&self.viewed.storage, entity);
        }
        if let Some(index) = self.viewed.derived.indexes.get_mut(info.id()) {
            index.place(entity, panics);
        }
    }

    /// Brings all derived state up to the change, and only then announces it. `source` is the table
    /// that the entity was in, unless it is new.
    fn after_change(&mut self, entity: Entity, source: Option<TableId>, delta: &Delta, panics: &mut Panics) {
        for info in &delta.removed {
            self.forget_value(entity, info, panics);
        }
        let mut links = Aftermath::default();
        for info in delta.arriving() {
            let index = self.viewed.derived.indexes.get_mut(info.id());
            index.filter(|index| index.holder().is_some()).into_iter().for_each(|index| index.place(entity, panics));
            self.reconcile(info, entity, true, &mut links, panics);
        }
        let is_changed =
            |info: &ComponentInfo| delta.arriving().chain(delta.removed.iter().copied()).any(|other| other == info);
        let news = self.review_families(entity, source, source.map(|_| &is_changed as _), panics);
        self.displace(entity, &links, panics);

        if self.viewed.storage.locate(entity).is_some_and(|at| self.watches.of(at.table).observed) {
            for info in &delta.added {
                self.run_hook(info, Moment::Added, entity, panics);
            }
            if source.is_none() {
                self.notify(Topic::Spawn, Notice::Entity(entity), panics);
            }
            for info in &delta.added {
                self.notify(Topic::Add(info.id()), Notice::Entity(entity), panics);
                self.notify(Topic::AnyAdd, Notice::Component(entity, info), panics);
            }
            for info in &delta.replaced {
                self.notify(Topic::Replace(info.id()), Notice::Entity(entity), panics);
            }
        }
        self.announce_links(entity, &links, panics);
        self.announce_membership(news, panics);
        self.act_on_dead_links(entity, &links, panics);
    }

    /// Looks again at the entity's place in the families of its table and of `source`: those that
    /// depend on a changed component, or with `None`, all of them.
    pub(crate) fn review_families(
        &mut self,
        entity: Entity,
        source: Option<TableId>,
        is_changed: Option<&dyn Fn(&ComponentInfo) -> bool>,
        panics: &mut Panics,
    ) -> Vec<(FamilyId, Entity, bool)> {
        let (storage, families) = (&self.viewed.storage, &mut self.viewed.derived.families);
        let families_of = |table: Option<TableId>| table.map_or(&[][..], |table| &self.watches.of(table).families);
        let (old, new) = (families_of(source), families_of(storage.locate(entity).map(|at| at.table)));
        let mut news = Vec::new();
        for &id in old.iter().filter(|id| !new.contains(id)).chain(new) {
            let family = families.get_mut(id);
            if is_changed.is_none_or(|is_changed| family.matcher.components().any(is_changed))
                && let Some(member) = family.review(storage, entity, panics)
                && !self.observers.is_empty()
            {
                news.push((id, entity, member));
            }
        }
        news
    }

    pub(crate) fn announce_membership(&mut self, news: Vec<(FamilyId, Entity, bool)>, panics: &mut Panics) {
        for (family, entity, member) in news {
            self.notify(
                if member { Topic::Enter(family) } else { Topic::Exit(family) },
                Notice::Entity(entity),
                panics,
            );
        }
    }
}
