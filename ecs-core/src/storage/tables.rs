//! All the tables of a world, and the way from an entity to its values.
//!
//! Each living entity is in exactly one row of one table, and the allocator knows which. Tables are
//! never removed, so their ids, and the order in which queries visit them, follow their creation.
#![allow(unsafe_code)]

use std::ptr::NonNull;

use foldhash::HashMap;

use super::table::Table;
use super::transition::Transitions;
use crate::identity::allocator::{Allocator, Location, TableId};
use crate::identity::component::{Component, ComponentId, ComponentInfo};
use crate::identity::entity::Entity;

/// For one component, where its column starts in each table that has one.
#[derive(Clone, Copy)]
pub struct ColumnStarts<'w>(&'w [Option<NonNull<u8>>]);

impl ColumnStarts<'_> {
    #[inline(always)]
    pub(crate) fn get(self, table: TableId) -> Option<NonNull<u8>> {
        if table.index() < self.0.len() { self.0[table.index()] } else { None }
    }

    /// # Safety
    /// `table` has the component.
    #[inline(always)]
    pub(crate) unsafe fn get_unchecked(self, table: TableId) -> NonNull<u8> {
        // SAFETY: every column has an entry, and `Some` has the layout of its pointer.
        unsafe { *self.0.as_ptr().add(table.index()).cast() }
    }
}

/// Entities and their components.
#[derive(Default)]
pub struct Storage {
    pub(super) allocator: Allocator,
    pub(super) tables: Vec<Table>,
    pub(super) transitions: Transitions,
    by_components: HashMap<Box<[ComponentId]>, TableId>,
    /// By component and then by table, a copy of each column's start.
    starts: Vec<Vec<Option<NonNull<u8>>>>,
}

// SAFETY: the pointers in `starts` lead only into `tables`, which are `Send + Sync`.
unsafe impl Send for Storage {}
// SAFETY: as above.
unsafe impl Sync for Storage {}

impl Storage {
    pub(crate) fn len(&self) -> usize {
        self.allocator.len()
    }

    #[inline(always)]
    pub(crate) fn locate(&self, entity: Entity) -> Option<Location> {
        self.allocator.locate(entity)
    }

    pub(crate) fn entity_at(&self, location: Location) -> Entity {
        self.table(location.table).entities()[location.row as usize]
    }

    /// Promises an entity, which is pending until it is spawned or abandoned.
    pub(crate) fn reserve(&self) -> Entity {
        self.allocator.reserve()
    }

    pub(crate) fn is_pending(&mut self, entity: Entity) -> bool {
        self.allocator.is_pending(entity)
    }

    /// Gives up `entity`, if it is still pending.
    pub(crate) fn abandon(&mut self, entity: Entity) {
        if self.is_pending(entity) {
            self.allocator.release(entity);
        }
    }

    #[inline(always)]
    pub(crate) fn tables(&self) -> &[Table] {
        &self.tables
    }

    #[inline(always)]
    pub(crate) fn table(&self, id: TableId) -> &Table {
        &self.tables[id.index()]
    }

    #[inline(always)]
    pub(crate) fn starts(&self, component: ComponentId) -> ColumnStarts<'_> {
        ColumnStarts(if component.index() < self.starts.len() { &self.starts[component.index()] } else { &[] })
    }

    #[inline]
    pub(crate) fn table_has(&self, table: TableId, component: ComponentId) -> bool {
        self.starts(component).get(table).is_some()
    }

    #[inline(always)]
    fn find<T: Component>(&self, entity: Entity) -> Option<NonNull<T>> {
        let starts = self.starts(ComponentId::of::<T>());
        let Location { table, row } = self.locate(entity)?;
        // SAFETY: the column holds `T`s, and a living entity's row is in use.
        Some(unsafe { starts.get(table)?.cast::<T>().add(row as usize) })
    }

    #[inline]
    pub(crate) fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        // SAFETY: the value is valid. Only an unsafe query writes through a shared `Storage`, and
        // its maker rules out other readers of what it writes.
        self.find(entity).map(|value| unsafe { value.as_ref() })
    }

    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        // SAFETY: the value is valid, and `&mut self` rules out other borrows.
        self.find(entity).map(|mut value| unsafe { value.as_mut() })
    }

    /// The table for exactly these components, which must be distinct.
    pub(super) fn table_for(&mut self, mut components: Vec<&'static ComponentInfo>) -> TableId {
        let mut key: Box<[_]> = components.iter().map(|info| info.id()).collect();
        key.sort_unstable();
        assert!(key.is_sorted_by(|a, b| a < b), "a table cannot hold a component twice");
        if let Some(&id) = self.by_components.get(&key) {
            return id;
        }
        let id = TableId::new(self.tables.len());
        components.sort_by(|a, b| a.stable_order(b));
        self.tables.push(Table::new(&components));
        self.by_components.insert(key, id);
        self.record_starts(id);
        id
    }

    /// Makes room for `additional` rows in `table`.
    #[inline]
    pub(super) fn make_room(&mut self, table: TableId, additional: usize) {
        if self.table(table).room() < additional {
            self.grow(table, additional);
        }
    }

    #[cold]
    fn grow(&mut self, table: TableId, additional: usize) {
        self.tables[table.index()].grow(additional);
        self.record_starts(table);
    }

    fn record_starts(&mut self, table: TableId) {
        for column in &self.tables[table.index()].columns {
            let starts = entry(&mut self.starts, column.info.id().index());
            *entry(starts, table.index()) = Some(column.start());
        }
    }

    /// Removes a row whose values are gone, and tells the allocator which entity took its place.
    #[inline]
    pub(super) fn close(&mut self, location: Location) {
        if let Some(moved) = self.tables[location.table.index()].close(location.row as usize) {
            self.allocator.relocate(moved, location);
        }
    }
}

/// `list[index]`, after lengthening the list if it is too short.
pub(crate) fn entry<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if index >= list.len() {
        list.resize_with(index + 1, T::default);
    }
    &mut list[index]
}
