//! Makes a storage of the entities and values that have been read from a save.
#![allow(unsafe_code)]

use foldhash::HashSet;

use super::contents::StorageContents;
use super::metadata::Tick;
use super::rows::Rows;
use super::store::Storage;
use super::table::StoredTable;
use crate::component::info::ComponentInfo;
use crate::component::rules::ValidSet;
use crate::entity::allocator::{Allocator, Vacancies};
use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::error::kinds::Error;
use crate::util::erased::ErasedVec;
use crate::util::panics::Panics;

/// Entities of a save that have the same components.
#[derive(Default)]
pub(crate) struct LoadedTable {
    pub(crate) entities: Vec<Entity>,
    /// Each has a value for every entity.
    pub(crate) columns: Vec<(&'static ComponentInfo, ErasedVec)>,
}

impl Storage {
    /// The storage that a save describes. Each table comes with the components that it will have, its defaults among
    /// them. `now` is the change clock.
    ///
    /// # Errors
    /// If a slot is listed twice, or is far beyond the others.
    pub(crate) fn from_loaded(
        vacancies: Vacancies,
        tables: Vec<(LoadedTable, ValidSet)>,
        now: Tick,
    ) -> Result<Self, Error> {
        let invalid = |reason| Error::InvalidSave { reason };
        if tables.len() >= TableId::LIMIT {
            return Err(invalid(format!(
                "it has {} tables, and a world holds fewer than {}",
                tables.len(),
                TableId::LIMIT
            )));
        }
        let living = tables.iter().enumerate().flat_map(|(index, (table, _))| {
            table
                .entities
                .iter()
                .zip(0..)
                .map(move |(&entity, row)| (entity, Location { table: TableId::new(index), row }))
        });
        // SAFETY: each location is the entity's place in `tables`, which become the rows below.
        let allocator = unsafe { Allocator::assemble(vacancies, living) }.map_err(invalid)?;
        let store = |(table, components): (LoadedTable, _)| StoredTable {
            rows: Rows::from_columns(table.entities, table.columns),
            components,
        };
        let mut contents =
            StorageContents { allocator, tables: tables.into_iter().map(store).collect(), ..StorageContents::empty() };
        contents.metadata.start(contents.tables.iter().map(|table| &table.rows), now);

        // Two tables become one where the program no longer has the component that told them apart.
        let ids = |rows: &Rows| rows.components().map(ComponentInfo::id).collect::<Vec<_>>();
        let distinct: HashSet<_> = contents.tables.iter().map(|table| ids(&table.rows)).collect();
        let must_merge = distinct.len() < contents.tables.len();
        let (mut storage, mut panics) = (Self::default(), Panics::default());
        let regrouping =
            if must_merge { Some(storage.plan_regrouping(&contents)?) } else { storage.plan_restore(&contents)? };
        storage.replace_contents(&mut contents, regrouping, &mut panics);
        panics.resume();
        Ok(storage)
    }
}
