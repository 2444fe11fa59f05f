//! All the tables of a world, and the way from an entity to its values.
//!
//! Each living entity is in exactly one row of one table, and the allocator knows which. Tables' ids,
//! and the order in which queries visit them, follow their creation. Only swapping the contents removes one.
#![allow(unsafe_code)]

use std::ops::Range;
use std::ptr::NonNull;

use foldhash::HashMap;

use super::change_log::log::{Aspect, ChangeLog};
use super::metadata::RowMetadata;
use super::table::Table;
use super::transition::{TransitionId, Transitions};
use crate::component::info::{Component, ComponentId, ComponentInfo};
use crate::component::rules::ValidSet;
use crate::entity::allocator::Allocator;
use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::entity::slot::Locator;
use crate::util::cpu::prefetch_address;
use crate::util::erased::ErasedSlice;
use crate::util::grow::get_or_grow;

/// Where a column starts, if the table has it.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
struct ColumnStart(Option<NonNull<u8>>);

// SAFETY: it leads only into a column, which is `Send + Sync`.
unsafe impl Send for ColumnStart {}
// SAFETY: it is only a pointer to be copied, and the column that it leads into is `Sync`.
unsafe impl Sync for ColumnStart {}

/// For one component, where its column starts in each table that has one.
#[derive(Clone, Copy)]
pub struct ColumnStarts<'w>(&'w [ColumnStart]);

impl ColumnStarts<'_> {
    pub(crate) const NONE: Self = Self(&[]);

    #[inline(always)]
    pub(crate) fn get(self, table: TableId) -> Option<NonNull<u8>> {
        if table.index() < self.0.len() { self.0[table.index()].0 } else { None }
    }

    /// # Safety
    /// `table` has the component.
    #[inline(always)]
    pub(crate) unsafe fn get_unchecked(self, table: TableId) -> NonNull<u8> {
        // SAFETY: every column has an entry, and `Some` has the layout of its pointer.
        unsafe { *self.0.as_ptr().add(table.index()).cast() }
    }
}

/// That a transition's given values are in row `row` of its target, which is the spare row for as long as the table's
/// length is `row`. Whatever else writes a spare row, or moves a column, first clears `Storage::staged`.
#[derive(Clone, Copy)]
pub(super) struct Staged {
    pub(super) id: TransitionId,
    pub(super) row: usize,
    pub(super) with_defaults: bool,
}

/// Entities and their components.
#[derive(Default)]
pub struct Storage {
    pub(super) allocator: Allocator,
    pub(super) tables: Vec<Table>,
    pub(super) transitions: Transitions,
    pub(super) staged: Option<Staged>,
    pub(crate) changes: ChangeLog,
    pub(crate) metadata: RowMetadata,
    by_components: HashMap<Box<[ComponentId]>, TableId>,
    /// Moves when a table's id comes to stand for another table.
    pub(crate) layout_version: u64,
    /// By component and then by table, a copy of each column's start.
    starts: Vec<Vec<ColumnStart>>,
}

impl Storage {
    pub(crate) fn len(&self) -> usize {
        self.allocator.len()
    }

    #[inline(always)]
    pub(crate) fn locate(&self, entity: Entity) -> Option<Location> {
        self.allocator.locate(entity)
    }

    #[inline(always)]
    pub(crate) fn locator(&self) -> Locator<'_> {
        self.allocator.locator()
    }

    /// Every living entity's slot is below this.
    pub(crate) fn slot_count(&self) -> usize {
        self.allocator.slot_count()
    }

    /// Promises an entity, which is pending until it is spawned or abandoned.
    pub(crate) fn reserve(&self) -> Entity {
        self.allocator.reserve()
    }

    pub(crate) fn is_pending(&mut self, entity: Entity) -> bool {
        self.allocator.is_pending(entity)
    }

    /// Gives up `entity` if it is still pending, and tells whether it was.
    pub(crate) fn abandon(&mut self, entity: Entity) -> bool {
        let was_pending = self.is_pending(entity);
        if was_pending {
            self.allocator.release(entity);
        }
        was_pending
    }

    /// The entities that the next spawns will be.
    pub(crate) fn upcoming(&mut self) -> impl Iterator<Item = Entity> {
        self.allocator.upcoming()
    }

    #[inline]
    pub(crate) fn occupant(&self, slot: u32) -> Option<(Entity, Location)> {
        self.allocator.occupant(slot)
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
    fn find<T: Component>(&self, entity: Entity) -> Option<(NonNull<T>, ComponentId, Location)> {
        let id = ComponentId::of::<T>();
        let starts = self.starts(id);
        let at = self.locate(entity)?;
        // SAFETY: the column holds `T`s, and a living entity's row is in use.
        Some((unsafe { starts.get(at.table)?.cast::<T>().add(at.row as usize) }, id, at))
    }

    #[inline]
    pub(crate) fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        // SAFETY: the value is valid. Only an unsafe query writes through a shared `Storage`, and
        // its maker rules out other readers of what it writes.
        self.find(entity).map(|(value, ..)| unsafe { value.as_ref() })
    }

    /// Starts to load the component of each of these entities that has it.
    #[inline]
    pub(crate) fn prefetch_values(&self, component: &ComponentInfo, entities: impl Iterator<Item = Entity>) {
        let (starts, size) = (self.starts(component.id()), component.layout.size());
        for entity in entities {
            if let Some(at) = self.locate(entity)
                && let Some(start) = starts.get(at.table)
            {
                prefetch_address(start.as_ptr().wrapping_add(at.row as usize * size));
            }
        }
    }

    /// [`get`](Self::get) for a type that is known only at run time.
    #[inline]
    pub(crate) fn value(&self, entity: Entity, component: &ComponentInfo) -> Option<ErasedSlice<'_>> {
        let at = self.locate(entity)?;
        let (start, size) = (self.starts(component.id()).get(at.table)?, component.layout.size());
        // SAFETY: the column holds values of this type, and a living entity's row is in use. Whoever writes through a
        // shared `Storage` has ruled out readers of what it writes.
        Some(unsafe { ErasedSlice::from_parts(start.add(at.row as usize * size).as_ptr(), 1, size, component.kind) })
    }

    /// The row's `T`, unless it is disabled.
    #[inline]
    pub(crate) fn get_enabled<T: Component>(&self, at: Location) -> Option<&T> {
        let id = ComponentId::of::<T>();
        let start = self.starts(id).get(at.table)?.cast::<T>();
        let is_there = (at.row as usize) < self.table(at.table).len() && !self.metadata.is_disabled(id, at);
        // SAFETY: the column holds `T`s, and the row is in use. Whoever writes through a shared `Storage` has ruled out
        // readers of what it writes.
        is_there.then(|| unsafe { start.add(at.row as usize).as_ref() })
    }

    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        self.get_mut_noting(entity, if T::LINKS.is_empty() { &[Aspect::Value] } else { Aspect::BOTH })
    }

    /// [`get_mut`](Self::get_mut) that logs only these `aspects`.
    #[inline(always)]
    pub(crate) fn get_mut_noting<T: Component>(&mut self, entity: Entity, aspects: &[Aspect]) -> Option<&mut T> {
        let (mut value, id, at) = self.find(entity)?;
        self.changes.note_entity(id, aspects, entity);
        if T::TYPE_KEY.tracked {
            self.metadata.stamp_changed(id, at);
        }
        // SAFETY: `find` gives a valid value, and `&mut self` rules out other borrows.
        Some(unsafe { value.as_mut() })
    }

    /// The entities that have the component, in the order of the tables.
    pub(crate) fn entities_with(&self, component: &'static ComponentInfo) -> impl Iterator<Item = Entity> {
        let tables = self.tables.iter().filter(move |table| table.column_of(component).is_some());
        tables.flat_map(|table| table.entities()).copied()
    }

    /// Some rows of a column, if the table has it.
    #[inline]
    pub(crate) fn column<T: Component>(&self, table: TableId, rows: Range<usize>) -> Option<&[T]> {
        let start = self.starts(ComponentId::of::<T>()).get(table)?.cast::<T>();
        assert!(rows.start <= rows.end && rows.end <= self.table(table).len());
        // SAFETY: the column holds `T`s, and the rows are in use. Whoever writes through a shared `Storage` has ruled
        // out readers of what it writes.
        Some(unsafe { NonNull::slice_from_raw_parts(start.add(rows.start), rows.len()).as_ref() })
    }

    /// How long the change log may grow before it merges repeats.
    pub(super) fn note_limit(&self) -> usize {
        4 * self.allocator.slot_count() + 1024
    }

    /// Logs that a query has opened these rows for writing.
    ///
    /// # Safety
    /// The caller may write the component on these rows, so nobody is reading state that is derived from it.
    #[inline(never)]
    pub(crate) unsafe fn note_rows(
        &self,
        component: ComponentId,
        aspects: &[Aspect],
        table: TableId,
        rows: Range<usize>,
    ) {
        self.changes.note_rows(component, aspects, table, self.table(table), rows);
    }

    /// [`note_rows`](Self::note_rows) for rows that count only if they are written. It may give a flag for each, to be
    /// set then. The flags are the caller's for as long as the rows are.
    ///
    /// # Safety
    /// The caller may write the component on these rows, so nobody is reading state that is derived from it.
    #[inline(never)]
    pub(crate) unsafe fn note_flagged_rows(
        &self,
        component: ComponentId,
        table: TableId,
        rows: Range<usize>,
    ) -> Option<NonNull<bool>> {
        self.changes.note_flagged_rows(component, table, self.table(table), rows, self.note_limit())
    }

    /// Logs every value of the component.
    pub(crate) fn note_column(&mut self, component: ComponentId, aspect: Aspect) {
        for (index, table) in self.tables.iter().enumerate() {
            if table.len() > 0 && self.table_has(TableId::new(index), component) {
                self.changes.note_rows(component, &[aspect], TableId::new(index), table, 0..table.len());
            }
        }
    }

    /// Starts to load the entity's location, for a lookup that is soon to follow.
    #[inline(always)]
    pub(crate) fn prefetch_location(&self, entity: Entity) {
        self.allocator.prefetch(entity);
    }

    /// Whether the entity is alive or pending, so that a link to it holds.
    #[inline]
    pub(crate) fn is_alive_or_pending(&mut self, entity: Entity) -> bool {
        self.locate(entity).is_some() || self.is_pending(entity)
    }

    /// [`set_disabled`](Self::set_disabled) for a row that has a flag already, and tells whether it had.
    /// Only a column that exists has flags, so this checks that too.
    #[inline(always)]
    pub(crate) fn set_disabled_if_flagged(&mut self, component: ComponentId, at: Location, disabled: bool) -> bool {
        self.metadata.set_flag(&mut self.tables, component, at, disabled).is_some()
    }

    /// Disables or enables a component that the row has, and tells whether that changed it.
    pub(crate) fn set_disabled(&mut self, component: ComponentId, at: Location, disabled: bool) -> bool {
        self.metadata.set_disabled(&mut self.tables, component, at, disabled)
    }

    /// Stamps the rows that a spawn has just added to `table`, from `first` on.
    pub(super) fn stamp_spawned(&mut self, table: TableId, first: usize) {
        self.metadata.stamp_spawned(table, &self.tables[table.index()], first);
    }

    /// How many slots there are, and the free list, once the pending entities have been given up.
    #[cfg(feature = "serde")]
    pub(crate) fn vacancies(&self) -> crate::entity::allocator::Vacancies {
        self.allocator.vacancies()
    }

    /// The table for exactly these components, which is made if there is none.
    pub(super) fn table_for(&mut self, components: &ValidSet) -> TableId {
        let key = key_of(components.components().iter().copied());
        if let Some(&id) = self.by_components.get(&key) {
            return id;
        }
        let id = TableId::new(self.tables.len());
        self.tables.push(Table::new(components.clone()));
        self.by_components.insert(key, id);
        self.record_starts(id);
        id
    }

    /// Rebuilds the ways to find tables and columns, after others have been swapped in. `tables_differ` if they differ
    /// from the old ones in more than their rows.
    pub(super) fn rebuild_table_lookup(&mut self, tables_differ: bool) {
        if tables_differ {
            self.layout_version += 1;
            self.transitions = Transitions::default();
            self.starts.iter_mut().for_each(Vec::clear);
            let tables = self.tables.iter().enumerate();
            self.by_components =
                tables.map(|(index, table)| (key_of(table.components()), TableId::new(index))).collect();
        }
        for index in 0..self.tables.len() {
            self.record_starts(TableId::new(index));
        }
    }

    pub(super) fn record_starts(&mut self, table: TableId) {
        for column in &self.tables[table.index()].columns {
            let starts = get_or_grow(&mut self.starts, column.info.id().index());
            *get_or_grow(starts, table.index()) = ColumnStart(Some(column.start()));
        }
    }

    /// Removes a row whose values are gone, and tells the allocator which entity took its place.
    #[inline]
    pub(super) fn close(&mut self, location: Location) {
        self.changes.before_closing(&self.tables, location);
        if self.table(location.table).has_metadata() {
            self.metadata.close(&mut self.tables, location);
        }
        if let Some(moved) = self.tables[location.table.index()].close(location.row as usize) {
            // SAFETY: closing the row has just moved that entity's values there.
            unsafe { self.allocator.relocate(moved, location) };
        }
    }
}

fn key_of(components: impl Iterator<Item = &'static ComponentInfo>) -> Box<[ComponentId]> {
    let mut key: Box<[_]> = components.map(ComponentInfo::id).collect();
    key.sort_unstable();
    assert!(key.is_sorted_by(|a, b| a < b), "a table cannot hold a component twice");
    key
}
