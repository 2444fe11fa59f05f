//! Puts other contents in a storage, for a restore or a load.
//!
//! Usually the tables are swapped in as they are. Where entities keep transient components or gain defaults, their
//! rows are *regrouped* into new tables first. Planning that runs the user's defaults and changes nothing. Moving
//! then runs no user code but `Drop`.
#![allow(unsafe_code)]

use std::collections::{VecDeque, hash_map};

use foldhash::HashMap;

use super::contents::StorageContents;
use super::rows::Rows;
use super::store::Storage;
use super::table::StoredTable;
use super::value::ErasedValue;
use crate::component::info::{ComponentId, ComponentInfo};
use crate::component::rules::ValidSet;
use crate::component::transients::RestoredComponents;

use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::error::kinds::Error;
use crate::util::panics::Panics;

/// An entity's stored table, and its present one if that has a transient component.
type Origin = (TableId, Option<TableId>);

#[derive(Default)]
pub(crate) struct Regrouping {
    /// The tables to make first, so that they keep their order.
    tables: Vec<ValidSet>,
    components: HashMap<Origin, RestoredComponents>,
    /// In the order in which the rows use them.
    defaults: VecDeque<ErasedValue>,
}

/// Contents whose rows are being moved out.
struct Drained<'a> {
    contents: &'a StorageContents,
    /// By table, the entities of its rows. The tables no longer count them, so that no panic can drop a value twice.
    entities: Vec<Vec<Entity>>,
}

impl<'a> Drained<'a> {
    fn new(contents: &'a mut StorageContents) -> Self {
        contents.is_filled = false;
        let entities = contents.tables.iter_mut().map(|table| std::mem::take(&mut table.rows.entities)).collect();
        Self { contents, entities }
    }

    fn rows(&self, table: TableId) -> &'a Rows {
        &self.contents.tables[table.index()].rows
    }

    /// The address of a row's value, if its table has the component.
    fn value(&self, info: &ComponentInfo, at: Location) -> Option<*const u8> {
        let rows = self.rows(at.table);
        Some(rows.columns[rows.column_of(info)?].at(at.row as usize))
    }
}

impl Storage {
    /// Plans the regrouping that `contents` need to take the place of its own, if they need one.
    ///
    /// # Errors
    /// If an entity would lack a transient component that it requires.
    pub(crate) fn plan_restore(&self, contents: &StorageContents) -> Result<Option<Regrouping>, Error> {
        let has_transients = self.tables.iter().any(|table| table.transient && table.len() > 0);
        if has_transients || !contents.tables.iter().all(StoredTable::is_whole) {
            return self.plan_regrouping(contents).map(Some);
        }
        Ok(None)
    }

    pub(super) fn plan_regrouping(&self, contents: &StorageContents) -> Result<Regrouping, Error> {
        fn transients(components: impl Iterator<Item = &'static ComponentInfo>) -> Vec<&'static ComponentInfo> {
            components.filter(|info| info.is_transient()).collect()
        }
        let mut plan = Regrouping::default();
        for (index, table) in contents.tables.iter().enumerate() {
            let stored: Vec<_> = table.rows.components().collect();
            let left_out = transients(table.components.components().iter().copied());
            if let Ok(restored) = RestoredComponents::of(&stored, &left_out) {
                plan.tables.push(restored.all);
            }
            for &entity in table.rows.entities() {
                let present = self.locate(entity).map(|at| at.table).filter(|&table| self.table(table).transient);
                let restored = match plan.components.entry((TableId::new(index), present)) {
                    hash_map::Entry::Occupied(known) => known.into_mut(),
                    hash_map::Entry::Vacant(new) => {
                        let offered = transients(present.iter().flat_map(|&table| self.table(table).components()));
                        new.insert(RestoredComponents::of(&stored, &offered)?)
                    }
                };
                plan.defaults.extend(restored.defaults.iter().map(|rule| ErasedValue::default_of(rule)));
            }
        }
        Ok(plan)
    }

    /// Takes `contents` for its own, and leaves there buffers to use again. `regrouping` is what
    /// [`plan_restore`](Self::plan_restore) gave. Tells whether the tables are now others than before.
    pub(crate) fn replace_contents(
        &mut self,
        contents: &mut StorageContents,
        regrouping: Option<Regrouping>,
        panics: &mut Panics,
    ) -> bool {
        assert!(contents.is_filled);
        let is_regrouped = regrouping.is_some();
        if let Some(regrouping) = regrouping {
            *contents = self.regroup(contents, regrouping, panics).into_contents();
        }
        let tables_differ = self.swap_contents(contents) || is_regrouped;
        contents.clear(panics);
        tables_differ
    }

    /// A storage of the rows of `contents`, with what they keep and gain. Both that and `self` are left with no
    /// entities.
    fn regroup(&mut self, contents: &mut StorageContents, mut plan: Regrouping, panics: &mut Panics) -> Self {
        let mut old = StorageContents::empty();
        self.swap_contents(&mut old);
        let mut new = Self::default();
        new.allocator = std::mem::take(&mut contents.allocator);
        new.metadata.continue_from(&contents.metadata);
        for components in &plan.tables {
            new.table_for(components);
        }

        let (stored, old) = (Drained::new(contents), Drained::new(&mut old));
        // For each old row, the components that have been moved out of it.
        let mut moved: Vec<Vec<&[&ComponentInfo]>> =
            old.entities.iter().map(|rows| vec![&[][..]; rows.len()]).collect();
        let mut targets = HashMap::default();
        for (index, entities) in stored.entities.iter().enumerate() {
            for (&entity, row) in entities.iter().zip(0..) {
                let from = Location { table: TableId::new(index), row };
                let present = old.contents.allocator.locate(entity).filter(|at| old.rows(at.table).transient);
                let origin = (from.table, present.map(|at| at.table));
                let restored = &plan.components[&origin];
                let table = *targets.entry(origin).or_insert_with(|| new.table_for(&restored.all));
                let defaults = plan.defaults.drain(..restored.defaults.len()).collect();
                if let Some(at) = present {
                    moved[at.table.index()][at.row as usize] = &restored.kept;
                }
                let source_of = |info| match present {
                    Some(at) if restored.kept.contains(&info) => (&old, at),
                    _ => (&stored, from),
                };
                // SAFETY: both rows were in use, and each is visited once. Their tables no longer count them, and
                // `moved` keeps the loop below from dropping what is taken from the old one.
                let to = unsafe { new.push_regrouped(entity, table, source_of, defaults) };
                let is_disabled = stored.contents.metadata.is_disabled(ComponentId::WHOLE_ENTITY, from);
                new.set_disabled(ComponentId::WHOLE_ENTITY, to, is_disabled);
            }
        }

        for (table, rows) in old.contents.tables.iter().zip(moved) {
            for (row, moved) in rows.into_iter().enumerate() {
                for column in table.rows.columns.iter().filter(|column| !moved.contains(&column.info)) {
                    // SAFETY: the row had a value here, which has not been moved, and its table no longer counts it.
                    unsafe { column.drop_row(row, panics) };
                }
            }
        }
        new
    }

    /// Adds a row for `entity`. Each value comes from the row that `source_of` names, or if that has none, from
    /// `defaults`.
    ///
    /// # Safety
    /// The rows that `source_of` names have their values, and the caller gives up those that are taken.
    unsafe fn push_regrouped<'a>(
        &mut self,
        entity: Entity,
        table: TableId,
        source_of: impl Fn(&'static ComponentInfo) -> (&'a Drained<'a>, Location),
        mut defaults: Vec<ErasedValue>,
    ) -> Location {
        self.make_room(table, 1);
        let to = Location { table, row: self.table(table).len() as u32 };
        for index in 0..self.table(table).columns.len() {
            let column = &self.table(table).columns[index];
            let (info, (source, at)) = (column.info, source_of(column.info));
            let origin = if let Some(value) = source.value(info, at) {
                // SAFETY: the two columns are of one type, room was made above, and the caller gives the value up.
                unsafe { column.write(to.row as usize, value) };
                Some((&source.contents.metadata, at))
            } else {
                let default = defaults.iter().position(|value| value.info() == info).expect("the plan has made it");
                // SAFETY: the value is of the column's type, and room was made above.
                unsafe { defaults.swap_remove(default).move_to(column, to.row as usize) };
                None
            };
            self.metadata.adopt(&mut self.tables, info, origin, to);
        }
        self.tables[table.index()].entities.push(entity);
        // SAFETY: the row has just been filled, and lists the entity.
        unsafe { self.allocator.relocate(entity, to) };
        to
    }
}
