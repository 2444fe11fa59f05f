//! All the tables of a world, and the way from an entity to its values.
//!
//! Each living entity is in exactly one row of one table, and the allocator knows which. Tables' ids,
//! and the order in which queries visit them, follow their creation. Only swapping the contents removes one.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use foldhash::HashMap;

use super::change_log::{ChangeLog, Subscription};
use super::marks::Marks;
use super::staging::Staged;
use super::table::Table;
use super::transition::Transitions;
use crate::base::erased::Slice;
use crate::base::slot_map::entry;
use crate::base::slot_set::SlotSet;
use crate::identity::allocator::{Allocator, Location, Slots, TableId};
use crate::identity::component::{Component, ComponentId, ComponentInfo};
use crate::identity::entity::Entity;

/// Where a column starts, if the table has it.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
struct Start(Option<NonNull<u8>>);

// SAFETY: it leads only into a column, which is `Send + Sync`.
unsafe impl Send for Start {}
// SAFETY: as above.
unsafe impl Sync for Start {}

/// For one component, where its column starts in each table that has one.
#[derive(Clone, Copy)]
pub struct ColumnStarts<'w>(&'w [Start]);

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

/// Every `T` of a storage, by entity.
pub(crate) struct Unlogged<'w, T> {
    slots: Slots<'w>,
    starts: ColumnStarts<'w>,
    values: PhantomData<&'w mut T>,
}

impl<T> Unlogged<'_, T> {
    /// `None` for some living entities too, as [`Slots::locate_in`] is.
    #[inline(always)]
    pub(crate) fn get_mut(&mut self, entity: Entity) -> Option<&mut T> {
        let (at, start) = self.slots.locate_in(entity, self.starts.0)?;
        // SAFETY: the column holds `T`s, a living entity's row is in use, and the storage is borrowed mutably.
        Some(unsafe { start.0?.cast::<T>().add(at.row as usize).as_mut() })
    }
}

/// Entities and their components.
#[derive(Default)]
pub struct Storage {
    pub(super) allocator: Allocator,
    pub(super) tables: Vec<Table>,
    pub(super) transitions: Transitions,
    pub(super) staged: Option<Staged>,
    pub(crate) changes: ChangeLog,
    pub(crate) marks: Marks,
    by_components: HashMap<Box<[ComponentId]>, TableId>,
    /// Moves when a table's id comes to stand for another table.
    pub(crate) era: u64,
    /// By component and then by table, a copy of each column's start.
    starts: Vec<Vec<Start>>,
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
    pub(crate) fn slots(&self) -> Slots<'_> {
        self.allocator.slots()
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
        self.is_pending(entity).then(|| self.allocator.release(entity)).is_some()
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

    /// [`get`](Self::get) for a type that is known only at run time.
    pub(crate) fn value(&self, entity: Entity, component: &ComponentInfo) -> Option<Slice<'_>> {
        let at = self.locate(entity)?;
        self.table(at.table)
            .columns()
            .find(|(info, _)| *info == component)
            .map(|(_, values)| values.row(at.row as usize))
    }

    /// The row's `T`, unless it is disabled.
    #[inline]
    pub(crate) fn get_enabled<T: Component>(&self, at: Location) -> Option<&T> {
        let id = ComponentId::of::<T>();
        let start = self.starts(id).get(at.table)?.cast::<T>();
        let is_there = (at.row as usize) < self.table(at.table).len() && !self.marks.is_disabled(id, at);
        // SAFETY: as in `get`, since the row is in use.
        is_there.then(|| unsafe { start.add(at.row as usize).as_ref() })
    }

    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        self.hand_out(entity, true)
    }

    /// [`get_mut`](Self::get_mut) for a subscriber to `T`'s log, who needs no note of its own write.
    #[inline]
    pub(crate) fn get_mut_as_subscriber<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let others_listen = self.changes.is_shared(ComponentId::of::<T>());
        self.hand_out(entity, others_listen)
    }

    /// For many writes by the subscriber to `T`'s log, if they need neither a note nor a stamp.
    #[inline]
    pub(crate) fn unlogged<T: Component>(&mut self) -> Option<Unlogged<'_, T>> {
        let id = ComponentId::of::<T>();
        (!T::TYPE_KEY.tracked && !self.changes.is_shared(id)).then(|| Unlogged {
            slots: self.slots(),
            starts: self.starts(id),
            values: PhantomData,
        })
    }

    #[inline(always)]
    fn hand_out<T: Component>(&mut self, entity: Entity, note: bool) -> Option<&mut T> {
        let (mut value, id, at) = self.find(entity)?;
        if note {
            self.changes.note_row(id, entity);
        }
        if T::TYPE_KEY.tracked {
            self.marks.stamp_changed(id, at);
        }
        // SAFETY: the value is valid, and `&mut self` rules out other borrows.
        Some(unsafe { value.as_mut() })
    }

    /// Logs that a query has opened these rows for writing.
    #[inline(never)]
    pub(crate) fn note_rows(&self, component: ComponentId, table: TableId, rows: Range<usize>) {
        self.changes.note_rows(component, table, self.table(table), rows);
    }

    /// Adds to `slots` those whose component was handed out since the subscriber last asked.
    pub(crate) fn take_changes(&self, subscription: Subscription, slots: &mut SlotSet) {
        self.changes.take(subscription, &self.tables, slots);
    }

    /// The table for exactly these components, which must be distinct.
    pub(super) fn table_for(&mut self, mut components: Vec<&'static ComponentInfo>) -> TableId {
        let key = key_of(components.iter().copied());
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

    /// Finds its way round tables that have been swapped in. `are_others` if they differ in more than their rows.
    pub(super) fn index_tables(&mut self, are_others: bool) {
        if are_others {
            self.era += 1;
            self.transitions = Transitions::default();
            self.starts.iter_mut().for_each(Vec::clear);
        }
        (0..self.tables.len()).for_each(|index| self.record_starts(TableId::new(index)));
        if are_others {
            let keys =
                self.tables.iter().enumerate().map(|(index, table)| (key_of(table.components()), TableId::new(index)));
            self.by_components = keys.collect();
        }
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
            *entry(starts, table.index()) = Start(Some(column.start()));
        }
    }

    /// Removes a row whose values are gone, and tells the allocator which entity took its place.
    #[inline]
    pub(super) fn close(&mut self, location: Location) {
        self.changes.before_rows_move(&self.tables);
        if self.table(location.table).has_marks() {
            self.close_marks(location);
        }
        if let Some(moved) = self.tables[location.table.index()].close(location.row as usize) {
            self.allocator.relocate(moved, location);
        }
    }
}

fn key_of(components: impl Iterator<Item = &'static ComponentInfo>) -> Box<[ComponentId]> {
    let mut key: Box<[_]> = components.map(ComponentInfo::id).collect();
    key.sort_unstable();
    assert!(key.is_sorted_by(|a, b| a < b), "a table cannot hold a component twice");
    key
}
