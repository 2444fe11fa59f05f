//! Spawning several entities that may name each other, all or none.
//!
//! The whole group is checked against the rules before its first entity is spawned. Only a default can be refused after
//! that, and then the entities that were spawned are despawned again.

use std::sync::OnceLock;

use super::state::World;
use crate::component::info::{ComponentId, ComponentInfo};
use crate::component::rules;
use crate::derived::links::transfer::LinkRecord;
use crate::derived::value_rules::{ValueRules, has_acyclic_link, is_unique};
use crate::entity::id::Entity;
use crate::entity::list::Entities;
use crate::error::kinds::Error;
use crate::storage::transition::TransitionRequest;
use crate::storage::value::ErasedValue;
use crate::util::erased::{Cloner, ErasedSlice};
use crate::util::panics::Panics;

/// What can be worked out once for all entities that are spawned with one list of component types, in any world.
pub(crate) struct SpawnPlan {
    request: TransitionRequest,
    /// Worked out when a group first asks, since a spawn by columns does not need it.
    keeps_type_rules: OnceLock<bool>,
    /// Whether the values could break a rule.
    has_value_rules: bool,
}

impl SpawnPlan {
    pub(crate) fn new(types: Vec<&'static ComponentInfo>) -> Self {
        let has_value_rules = types.iter().copied().any(has_value_rule);
        Self::of(types, has_value_rules)
    }

    /// The plan for `types` and `link`, which is added at the end if they lack it. Each value of `link` must name an
    /// earlier entity of its group. Such links cannot form a loop among themselves, so alone they need no check.
    pub(crate) fn with_tree_link(mut types: Vec<&'static ComponentInfo>, link: &'static ComponentInfo) -> Self {
        debug_assert!(!is_unique(link));
        let has_value_rules = types.iter().copied().any(has_value_rule);
        if !types.contains(&link) {
            types.push(link);
        }
        Self::of(types, has_value_rules)
    }

    fn of(types: Vec<&'static ComponentInfo>, has_value_rules: bool) -> Self {
        Self { request: TransitionRequest::spawn(types), keeps_type_rules: OnceLock::new(), has_value_rules }
    }

    /// Whether the types keep `#[required]` and `#[excludes]`, and none is listed twice.
    fn keeps_type_rules(&self) -> bool {
        *self.keeps_type_rules.get_or_init(|| rules::check_new(self.request.given()).is_ok())
    }
}

/// Whether the component is `unique`, or has an `acyclic` link.
fn has_value_rule(info: &'static ComponentInfo) -> bool {
    is_unique(info) || has_acyclic_link(info)
}

/// An entity that is about to be spawned.
#[derive(Default)]
pub(crate) struct NewEntity<'a> {
    pub(crate) values: Vec<ErasedValue>,
    /// The components that start disabled, with `WHOLE_ENTITY` if the entity does.
    pub(crate) disabled: Vec<ComponentId>,
    /// The plan for exactly the types of `values`, in their order, if the caller keeps one.
    pub(crate) plan: Option<&'a SpawnPlan>,
}

impl NewEntity<'_> {
    /// One with room for `count` values.
    pub(crate) fn with_capacity(count: usize) -> Self {
        Self { values: Vec::with_capacity(count), ..Self::default() }
    }

    pub(super) fn types(&self) -> impl Iterator<Item = &'static ComponentInfo> {
        self.values.iter().map(ErasedValue::info)
    }

    fn has_value_rules(&self) -> bool {
        match self.plan {
            Some(plan) => plan.has_value_rules,
            None => self.types().any(has_value_rule),
        }
    }
}

impl World {
    /// Spawns each of `new_entities` under the id at its index in `entities`. Each id is pending, or else is the
    /// world's next. Observers' commands wait until all are there. `link_order` lists links among them, each target's
    /// oldest first.
    pub(crate) fn spawn_group(
        &mut self,
        entities: &[Entity],
        new_entities: Vec<NewEntity<'_>>,
        link_order: &[(&'static ComponentInfo, Vec<LinkRecord>)],
    ) -> Result<(), Error> {
        self.check_group(entities, &new_entities)?;
        for &entity in entities {
            if !self.storage.is_pending(entity) {
                let reserved = self.storage.reserve();
                assert!(reserved == entity);
            }
        }
        let mut panics = Panics::default();
        let mut outcome = Ok(());
        self.holding_commands(|world| {
            for (&entity, new_entity) in entities.iter().zip(new_entities) {
                outcome = panics.catch(|| world.spawn_new_entity(entity, new_entity)).unwrap_or(Ok(()));
                // It is still pending if a panic came before it was spawned.
                if outcome.is_err() || world.storage.is_pending(entity) {
                    world.undo_group(entities, &mut panics);
                    return;
                }
            }
            world.reorder_links(link_order);
        });
        self.finish(panics);
        outcome
    }

    fn check_group(&self, entities: &[Entity], new_entities: &[NewEntity<'_>]) -> Result<(), Error> {
        let checks_values = new_entities.iter().any(NewEntity::has_value_rules);
        let mut value_rules = ValueRules::default();
        let mut last_checked = Vec::new();
        for (&entity, new_entity) in entities.iter().zip(new_entities) {
            let is_known_valid = match new_entity.plan {
                Some(plan) => plan.keeps_type_rules(),
                None => new_entity.types().eq(last_checked.iter().copied()),
            };
            if !is_known_valid {
                last_checked = new_entity.types().collect();
                rules::check_new(&last_checked)?;
            }
            if checks_values {
                for value in &new_entity.values {
                    value_rules.add_values(value.info(), value.slice(), &self.derived.indexes, &self.storage)?;
                    value_rules.add_links(value.info(), value.slice(), &[entity]);
                }
            }
        }
        value_rules.check_loops()
    }

    fn spawn_new_entity(&mut self, entity: Entity, new_entity: NewEntity<'_>) -> Result<(), Error> {
        let transition = match new_entity.plan {
            Some(plan) => self.storage.plan_listed(&plan.request, None)?,
            None => self.storage.plan_listed(&TransitionRequest::spawn(new_entity.types().collect()), None)?,
        };
        self.storage.stage_erased(transition, new_entity.values);
        self.spawn_watched(transition, Some(entity), &new_entity.disabled).map(drop)
    }

    /// Gives up the entities that are still pending, and despawns the others, last first.
    fn undo_group(&mut self, entities: &[Entity], panics: &mut Panics) {
        for &entity in entities {
            self.abandon(entity);
        }
        for &entity in entities.iter().rev() {
            self.kill(entity, panics);
        }
    }

    /// Makes each listed link in turn the newest of its target.
    fn reorder_links(&mut self, link_order: &[(&'static ComponentInfo, Vec<LinkRecord>)]) {
        for (info, records) in link_order {
            if let Some(store) = self.derived.links.get_mut(info.id()) {
                for &(source, field, target) in records {
                    store.graph.renew(source, (field, target));
                }
            }
        }
    }

    /// Spawns `count` entities with clones of `values`, by whole columns. It gives `None`, and spawns nothing, if an
    /// observer, a hook, a link, an index or a family must see each entity.
    pub(crate) fn spawn_unwatched_copies<'a>(
        &mut self,
        plan: &SpawnPlan,
        values: impl Iterator<Item = (ErasedSlice<'a>, Cloner)>,
        count: usize,
    ) -> Result<Option<Entities>, Error> {
        let transition = self.storage.plan_listed(&plan.request, None)?;
        if !self.is_quiet(self.storage.target_of(transition)) {
            return Ok(None);
        }
        let mut entities = Entities::default();
        self.storage.spawn_copies(transition, values, count, &mut entities);
        Ok(Some(entities))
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
