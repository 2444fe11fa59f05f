//! Makes an [`Import`] of what a save says, if that keeps every rule. A save may have been edited, so nothing is
//! trusted.

use std::sync::Arc;

use super::transfer::Import;
use crate::component::info::{ComponentId, ComponentInfo};
use crate::component::rules::ValidSet;
use crate::component::transients::RestoredComponents;
use crate::derived::copy::DerivedCopy;
use crate::derived::value_rules::ValueRules;
use crate::entity::allocator::Vacancies;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::storage::metadata::Tick;
use crate::storage::store::Storage;

pub(crate) use crate::storage::loaded::LoadedTable;

/// The entities of a save.
pub(crate) struct LoadedEntities {
    /// There may be more slots than it says.
    pub(crate) vacancies: Vacancies,
    pub(crate) tables: Vec<LoadedTable>,
    /// The change clock.
    pub(crate) now: Tick,
    pub(crate) disabled: Vec<(&'static ComponentInfo, Entity)>,
    pub(crate) disabled_entities: Vec<Entity>,
    /// When values were added and last changed. Those that are not listed are older than any system.
    pub(crate) stamps: Vec<(&'static ComponentInfo, Entity, [Tick; 2])>,
}

/// Why a save's entities cannot be in a world.
pub(crate) enum BrokenRule {
    /// The error that a call would give, and an entity that it is about, if the error does not say.
    Refused(Error, Option<Entity>),
    /// Two entities link to this one through an `exclusive` field of the component.
    SharedTarget(&'static ComponentInfo, Entity),
}

impl From<Error> for BrokenRule {
    fn from(error: Error) -> Self {
        Self::Refused(error, None)
    }
}

impl LoadedTable {
    /// The components that its entities will have, their defaults among them.
    pub(crate) fn check(&self) -> Result<ValidSet, BrokenRule> {
        let mut stored: Vec<_> = self.columns.iter().map(|(info, _)| *info).collect();
        stored.sort_by(|a, b| a.stable_order(b));
        match RestoredComponents::of(&stored, &[]) {
            Ok(restored) => Ok(restored.all),
            Err(error) => Err(BrokenRule::Refused(error, self.entities.first().copied())),
        }
    }
}

impl LoadedEntities {
    pub(crate) fn prepare_import(self) -> Result<Import, BrokenRule> {
        let sets: Vec<_> = self.tables.iter().map(LoadedTable::check).collect::<Result<_, _>>()?;
        let mut storage = Storage::from_loaded(self.vacancies, self.tables.into_iter().zip(sets).collect(), self.now)?;

        // Notes about what is not there are passed over, so that a person can delete an entity or a component.
        let find = |storage: &Storage, info: &ComponentInfo, entity| {
            storage.locate(entity).filter(|at| storage.table_has(at.table, info.id()))
        };
        for (info, entity) in self.disabled {
            if let Some(at) = find(&storage, info, entity) {
                storage.set_disabled(info.id(), at, true);
            }
        }
        for entity in self.disabled_entities {
            if let Some(at) = storage.locate(entity) {
                storage.set_disabled(ComponentId::WHOLE_ENTITY, at, true);
            }
        }
        for (info, entity, stamps) in self.stamps {
            if let Some(at) = find(&storage, info, entity) {
                storage.metadata.set_stamps(info, at, stamps);
            }
        }
        let derived = Arc::new(DerivedCopy::of_indexes(&storage)?);
        check_links(&storage)?;
        Ok(Import { contents: storage.into_contents(), derived, regrouping: None, keeps_buffers: false })
    }
}

/// Checks `acyclic` and `exclusive`.
fn check_links(storage: &Storage) -> Result<(), BrokenRule> {
    let mut rules = ValueRules::default();
    for table in storage.tables().iter().filter(|table| table.len() > 0) {
        for (info, values) in table.columns() {
            rules.add_links(info, values, table.entities());
        }
    }
    rules.check_loops()?;
    match rules.shared_target() {
        Some((info, target)) => Err(BrokenRule::SharedTarget(info, target)),
        None => Ok(()),
    }
}
