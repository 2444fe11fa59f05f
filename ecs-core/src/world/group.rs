//! Spawning several entities that may name each other, all or none.

use super::state::World;
use crate::base::erased::{Cloner, Slice};
use crate::base::panics::Panics;
use crate::identity::component::ComponentInfo;
use crate::identity::entities::Entities;
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::storage::loose::Loose;
use crate::storage::transition::Change;
use crate::view::rules;
use crate::view::vetting::Vetting;

#[derive(Default)]
pub(crate) struct Newcomer {
    pub(crate) values: Vec<Loose>,
    pub(crate) disabled: Vec<&'static ComponentInfo>,
}

impl Newcomer {
    fn given(&self) -> Vec<&'static ComponentInfo> {
        self.values.iter().map(Loose::info).collect()
    }
}

impl World {
    /// Spawns each newcomer as its entity. Those are pending, or else are the world's next in order.
    /// Observers' commands wait until all are there, and `then` has run.
    pub(crate) fn spawn_group(
        &mut self,
        entities: &[Entity],
        newcomers: Vec<Newcomer>,
        then: impl FnOnce(&mut Self),
    ) -> Result<(), Error> {
        self.vet_group(entities, &newcomers)?;
        for &entity in entities {
            assert!(self.viewed.storage.is_pending(entity) || self.viewed.storage.reserve() == entity);
        }
        let (mut panics, mut outcome) = (Panics::default(), Ok(()));
        self.holding_commands(|world| {
            for (&entity, newcomer) in entities.iter().zip(newcomers) {
                outcome = panics.catch(|| world.spawn_newcomer(entity, newcomer)).unwrap_or(Ok(()));
                if outcome.is_err() || world.viewed.storage.is_pending(entity) {
                    // Only a default can fail so late.
                    entities.iter().for_each(|&entity| world.abandon(entity));
                    entities.iter().rev().for_each(|&entity| world.kill(entity, &mut panics));
                    return;
                }
            }
            then(world);
        });
        self.finish(panics);
        outcome
    }

    fn vet_group(&self, entities: &[Entity], newcomers: &[Newcomer]) -> Result<(), Error> {
        let (mut vetting, mut checked) = (Vetting::default(), Vec::new());
        for (entity, newcomer) in entities.iter().zip(newcomers) {
            if !newcomer.values.iter().map(Loose::info).eq(checked.iter().copied()) {
                checked = newcomer.given();
                rules::check(&[], &[], &checked, None)?;
            }
            for value in &newcomer.values {
                vetting.add_values(value.info(), value.slice(), Some(&self.viewed.derived.indexes))?;
                vetting.add_links(value.info(), value.slice(), &[*entity]);
            }
        }
        vetting.check_loops()
    }

    fn spawn_newcomer(&mut self, entity: Entity, newcomer: Newcomer) -> Result<(), Error> {
        let storage = &mut self.viewed.storage;
        let transition = rules::plan_listed(storage, &Change::listed(None, Vec::new(), newcomer.given()), None)?;
        storage.stage_loose(transition, newcomer.values);
        self.spawn_watched(transition, Some(entity), &newcomer.disabled).map(drop)
    }

    /// Spawns `count` copies by whole columns, or gives `None` if someone must be told of each.
    pub(crate) fn spawn_unwatched_copies<'a>(
        &mut self,
        change: &Change,
        originals: impl Iterator<Item = (Slice<'a>, Cloner)>,
        count: usize,
    ) -> Result<Option<Entities>, Error> {
        let transition = rules::plan_listed(&mut self.viewed.storage, change, None)?;
        self.watch_every_table();
        Ok(self.watches.is_quiet(self.viewed.storage.target_of(transition)).then(|| {
            let mut list = Entities::default();
            self.viewed.storage.spawn_copies(transition, originals, count, &mut list);
            list
        }))
    }
}
