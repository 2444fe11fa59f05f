//! Puts contents together from what a save says, and refuses ids that do not add up.
#![allow(unsafe_code)]

use super::contents::Contents;
use super::table::Table;
use super::tables::Storage;
use crate::base::erased::Values;
use crate::identity::allocator::{Allocator, Location, TableId};
use crate::identity::component::ComponentInfo;
use crate::identity::entity::Entity;

/// Some entities that have the same components.
#[derive(Default)]
pub(crate) struct Rows {
    pub(crate) entities: Vec<Entity>,
    /// Each has a value for every entity.
    pub(crate) columns: Vec<(&'static ComponentInfo, Values)>,
}

impl Table {
    fn of_rows(Rows { entities, mut columns }: Rows) -> Self {
        columns.sort_by(|a, b| a.0.stable_order(b.0));
        let (mut table, len) = (Self::new(&columns.iter().map(|column| column.0).collect::<Vec<_>>()), entities.len());
        if len > 0 {
            assert!(
                columns.iter().all(|(info, values)| values.slice().len() == len && values.slice().kind() == info.kind)
            );
            table.grow(len);
            for (column, (info, values)) in table.columns.iter().zip(&mut columns) {
                // SAFETY: the values are of the column's type, it has room for them, and they are forgotten next.
                unsafe { column.at(0).copy_from_nonoverlapping(values.slice().start(), len * info.layout.size()) };
                values.forget();
            }
            table.entities.extend(entities);
        }
        table
    }
}

impl Contents {
    /// `slots` is how many there are at least, and `free` the free list.
    ///
    /// # Errors
    /// With the reason, if a slot is listed twice or is far beyond the others.
    pub(crate) fn assemble(slots: u32, free: Vec<Entity>, tables: Vec<Rows>) -> Result<Self, String> {
        if tables.len() >= TableId::LIMIT {
            return Err(format!("it has {} tables, and a world holds fewer than {}", tables.len(), TableId::LIMIT));
        }
        let places = tables.iter().enumerate().flat_map(|(table, rows)| {
            rows.entities
                .iter()
                .zip(0..)
                .map(move |(&entity, row)| (entity, Location { table: TableId::new(table), row }))
        });
        let allocator = Allocator::assemble(slots, free, places)?;
        Ok(Self {
            allocator,
            tables: tables.into_iter().map(Table::of_rows).collect(),
            is_filled: true,
            ..Self::default()
        })
    }

    /// Stamps every tracked value as old, and sets the change clock.
    pub(crate) fn start_marks(&mut self, now: u64) {
        self.marks.start(&self.tables, now);
    }
}

impl Storage {
    /// How many slots there are, and the free list, once the pending entities have been given up.
    pub(crate) fn vacancies(&self) -> (u32, Vec<Entity>) {
        self.allocator.vacancies()
    }
}
