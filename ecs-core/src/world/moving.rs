//! Moving a group of entities to another world, all or none.
//!
//! Only a `unique` value can be refused there: the group keeps every other rule already, and none of its followed links
//! leaves it afterwards. So those values are checked first, and nothing can fail once the first entity has been taken.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::group::{NewEntity, SpawnPlan};
use super::state::World;
use super::structure::gather;
use super::transfer::LinkRecords;
use crate::component::info::{ComponentId, ComponentInfo};
use crate::derived::index::IndexOps;
use crate::derived::links::ops::{LinkOps, translate_links};
use crate::derived::value_rules::ValueRules;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::storage::value::ErasedValue;
use crate::util::erased::ErasedSlice;
use crate::util::panics::Panics;

/// The entities of a group, each once, and the id that each gets.
struct NewIds {
    old: Vec<Entity>,
    by_old: HashMap<Entity, Entity>,
}

impl NewIds {
    fn of(&self, old: Entity) -> Option<Entity> {
        self.by_old.get(&old).copied()
    }
}

impl World {
    /// Despawns the entities here and spawns them in `other`, in the order given, and gives the new id of each. Their
    /// values are moved, so they need neither `Clone` nor serde, and what is disabled stays so.
    ///
    /// Links among them hold. One that leaves the group is emptied, as by [`take`](Self::take), and to an entity that stays
    /// behind, those that leave have died. So move an entity together with its children.
    ///
    /// ```
    /// # use ecs_core::prelude::*;
    /// let (mut town, mut dungeon) = (World::new(), World::new());
    /// let hero = town.spawn(());
    /// let sword = town.spawn(ChildOf(hero));
    ///
    /// let moved = town.move_to(&mut dungeon, [hero, sword])?;
    /// assert_eq!(dungeon.get(moved[&sword]), Some(&ChildOf(moved[&hero])));
    /// assert!(town.is_empty());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If one of them is dead, or has a `unique` value that is taken in `other`. Both worlds stay as they were.
    pub fn move_to(
        &mut self,
        other: &mut World,
        entities: impl IntoIterator<Item = Entity>,
    ) -> Result<BTreeMap<Entity, Entity>, Error> {
        self.move_listed(other, &gather(entities))
    }

    fn move_listed(&mut self, other: &mut World, entities: &[Entity]) -> Result<BTreeMap<Entity, Entity>, Error> {
        let ids = self.assign_ids(other, entities)?;
        self.check_unique_values(other, &ids)?;
        let mut panics = Panics::default();
        self.sync(&mut panics);
        // The sync despawns an entity that was given a dead target to die with.
        let mut outcome = ids.old.iter().try_for_each(|&entity| self.locate(entity).map(drop));
        if outcome.is_ok() {
            outcome = self.hand_over(other, &ids, &mut panics);
        }
        self.sync_and_finish(panics);
        outcome.map(|()| ids.by_old.into_iter().collect())
    }

    fn assign_ids(&self, other: &mut World, entities: &[Entity]) -> Result<NewIds, Error> {
        let (mut old, mut by_old) = (Vec::with_capacity(entities.len()), HashMap::default());
        by_old.reserve(entities.len());
        let mut upcoming = other.upcoming_entities();
        for &entity in entities {
            self.locate(entity)?;
            by_old.entry(entity).or_insert_with(|| {
                old.push(entity);
                upcoming.next().expect("there is always a next")
            });
        }
        Ok(NewIds { old, by_old })
    }

    /// Checks each `unique` value as it will be in `other`.
    fn check_unique_values(&self, other: &World, ids: &NewIds) -> Result<(), Error> {
        let mut rules = ValueRules::default();
        let mut check =
            |info, value: ErasedSlice<'_>| rules.add_values(info, value, &other.derived.indexes, &other.storage);
        for &entity in &ids.old {
            for info in self.components(entity)? {
                let Some(index) = IndexOps::find_unique(info) else { continue };
                let value = self.read_by_id(entity, info)?;
                let Some(links) = LinkOps::find(info) else {
                    check(info, value)?;
                    continue;
                };
                let mut copy = ErasedValue::cloned(info, value, index.cloner);
                if links.translate(&mut copy, &|target| ids.of(target)) {
                    check(info, copy.slice())?;
                }
            }
        }
        Ok(())
    }

    /// Announces every entity before the first is taken, and takes them all before any death is dealt with. Otherwise one
    /// of them would lose its link to another.
    fn hand_over(&mut self, other: &mut World, ids: &NewIds, panics: &mut Panics) -> Result<(), Error> {
        let link_order = self.links_among(&ids.old, |entity| ids.of(entity));
        ids.old.iter().for_each(|&entity| self.announce_extraction(entity, panics));
        let mut new_entities: Vec<_> = ids.old.iter().map(|&entity| self.take_for_move(entity, ids, panics)).collect();
        let plans = plan_runs(&new_entities);
        let each_plan = plans.iter().flat_map(|(plan, len)| std::iter::repeat_n(plan, *len));
        new_entities.iter_mut().zip(each_plan).for_each(|(new_entity, plan)| new_entity.plan = plan.as_ref());

        let new_ids: Vec<_> = ids.old.iter().map(|old| ids.by_old[old]).collect();
        panics.catch(|| other.spawn_group(&new_ids, new_entities, &link_order)).unwrap_or(Ok(()))
    }

    fn take_for_move(&mut self, entity: Entity, ids: &NewIds, panics: &mut Panics) -> NewEntity<'static> {
        let is_disabled = |info: &&ComponentInfo| self.is_disabled_by_id(entity, info);
        let mut disabled: Vec<_> = self.components(entity).into_iter().flatten().filter(is_disabled).collect();
        let as_a_whole = (!self.is_entity_enabled(entity)).then_some(ComponentId::WHOLE_ENTITY);
        let mut values = self.extract(entity, panics);
        translate_links(&mut values, &|target| ids.of(target), panics);
        disabled.retain(|&info| values.iter().any(|value| value.info() == info));
        NewEntity { values, disabled: disabled.iter().map(|info| info.id()).chain(as_a_whole).collect(), plan: None }
    }

    /// The followed links to `targets`, each target's oldest first, under the ids that `translate` gives. It leaves out a
    /// link with an end for which that gives none.
    pub(crate) fn links_among(&self, targets: &[Entity], translate: impl Fn(Entity) -> Option<Entity>) -> LinkRecords {
        let mut links = LinkRecords::new();
        for (info, store) in self.derived.link_stores() {
            let mut records = Vec::new();
            for &target in targets {
                let sources = store.graph.incoming().sources_of(target);
                // One link has no order to keep.
                if sources.len() > 1 {
                    let record = |(source, field)| Some((translate(source)?, field, translate(target)?));
                    records.extend(sources.iter().filter_map(|entry| record(entry.get()?)));
                }
            }
            if !records.is_empty() {
                links.push((info, records));
            }
        }
        links
    }
}

/// The length of each run of entities with the same components, and a plan for it unless it is too short to gain by one.
fn plan_runs(new_entities: &[NewEntity<'_>]) -> Vec<(Option<SpawnPlan>, usize)> {
    let runs = new_entities.chunk_by(|a, b| a.types().eq(b.types()));
    runs.map(|run| ((run.len() > 2).then(|| SpawnPlan::new(run[0].types().collect())), run.len())).collect()
}
