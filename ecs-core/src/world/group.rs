//! Spawning several entities that may name each other, all or none.

use super::state::World;
use crate::component::info::ComponentInfo;
use crate::component::rules;
use crate::derived::links::transfer::LinkRecord;
use crate::derived::value_rules::ValueRules;
use crate::entity::id::Entity;
use crate::entity::list::Entities;
use crate::error::kinds::Error;
use crate::storage::transition::TransitionRequest;
use crate::storage::value::ErasedValue;
use crate::util::erased::{Cloner, ErasedSlice};
use crate::util::panics::Panics;

/// The values of an entity that is about to be spawned, and those of them that start disabled.
#[derive(Default)]
pub(crate) struct NewEntity {
    pub(crate) values: Vec<ErasedValue>,
    pub(crate) disabled: Vec<&'static ComponentInfo>,
}

impl NewEntity {
    fn given(&self) -> Vec<&'static ComponentInfo> {
        self.values.iter().map(ErasedValue::info).collect()
    }
}

impl World {
    /// Spawns each new_entity as its entity. Those are pending, or else are the world's next in order.
    /// Observers' commands wait until all are there. `link_order` lists links among them, each target's oldest first.
    pub(crate) fn spawn_group(
        &mut self,
        entities: &[Entity],
        new_entities: Vec<NewEntity>,
        link_order: &[(&'static ComponentInfo, Vec<LinkRecord>)],
    ) -> Result<(), Error> {
        self.check_group(entities, &new_entities)?;
        for &entity in entities {
            assert!(self.storage.is_pending(entity) || self.storage.reserve() == entity);
        }
        let (mut panics, mut outcome) = (Panics::default(), Ok(()));
        self.holding_commands(|world| {
            for (&entity, new_entity) in entities.iter().zip(new_entities) {
                outcome = panics.catch(|| world.spawn_new_entity(entity, new_entity)).unwrap_or(Ok(()));
                if outcome.is_err() || world.storage.is_pending(entity) {
                    // Only a default can fail so late.
                    entities.iter().for_each(|&entity| world.abandon(entity));
                    entities.iter().rev().for_each(|&entity| world.kill(entity, &mut panics));
                    return;
                }
            }
            for (info, records) in link_order {
                if let Some(store) = world.derived.links.get_mut(info.id()) {
                    for &(source, field, target) in records {
                        store.graph.renew(source, (field, target));
                    }
                }
            }
        });
        self.finish(panics);
        outcome
    }

    fn check_group(&self, entities: &[Entity], new_entities: &[NewEntity]) -> Result<(), Error> {
        let (mut value_rules, mut checked) = (ValueRules::default(), Vec::new());
        for (entity, new_entity) in entities.iter().zip(new_entities) {
            if !new_entity.values.iter().map(ErasedValue::info).eq(checked.iter().copied()) {
                checked = new_entity.given();
                rules::check_new(&checked)?;
            }
            for value in &new_entity.values {
                value_rules.add_values(value.info(), value.slice(), &self.derived.indexes, &self.storage)?;
                value_rules.add_links(value.info(), value.slice(), &[*entity]);
            }
        }
        value_rules.check_loops()
    }

    fn spawn_new_entity(&mut self, entity: Entity, new_entity: NewEntity) -> Result<(), Error> {
        let storage = &mut self.storage;
        let transition = storage.plan_listed(&TransitionRequest::listed(None, Vec::new(), new_entity.given()), None)?;
        storage.stage_erased(transition, new_entity.values);
        self.spawn_watched(transition, Some(entity), &new_entity.disabled).map(drop)
    }

    /// Spawns `count` copies by whole columns, or gives `None` if someone must be told of each.
    pub(crate) fn spawn_unwatched_copies<'a>(
        &mut self,
        request: &TransitionRequest,
        originals: impl Iterator<Item = (ErasedSlice<'a>, Cloner)>,
        count: usize,
    ) -> Result<Option<Entities>, Error> {
        let transition = self.storage.plan_listed(request, None)?;
        if !self.is_quiet(self.storage.target_of(transition)) {
            return Ok(None);
        }
        let mut list = Entities::default();
        self.storage.spawn_copies(transition, originals, count, &mut list);
        Ok(Some(list))
    }

    /// The entities that the next spawns will be, without end.
    pub(crate) fn upcoming_entities(&mut self) -> impl Iterator<Item = Entity> {
        self.storage.upcoming()
    }

    /// Whether the entity has been promised to a command that has yet to spawn it.
    #[inline]
    pub(crate) fn is_pending(&mut self, entity: Entity) -> bool {
        self.storage.is_pending(entity)
    }
}
