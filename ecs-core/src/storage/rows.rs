//! The rows of one table: a list of entities, and a column for each component.
//!
//! Every column holds a value in each of the first `len` rows. Once there has been a row, there is also room for row
//! `len`, the *spare row*, where new values are put together before they count.
#![allow(unsafe_code)]

use super::column::Column;
use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::util::buffers::{Buffers, flat};
use crate::util::erased::ErasedSlice;
use crate::util::panics::Panics;

pub(crate) struct Rows {
    pub(super) entities: Vec<Entity>,
    /// In the components' stable order, which is the order in which they are dropped.
    pub(super) columns: Box<[Column]>,
    capacity: usize,
    /// The capacity that it had before it last shrank, or 0.
    shrunk_from: usize,
    /// The bytes of one row, its entity included.
    row_size: usize,
    needs_drop: bool,
    /// Whether a column has stamps.
    pub(super) tracked: bool,
    /// Whether a component is transient.
    pub(super) transient: bool,
    /// How many columns have a disabled row.
    pub(super) disabled_columns: usize,
}

impl Rows {
    /// No rows yet. The components are distinct, and in their stable order.
    pub(super) fn new(components: &[&'static ComponentInfo]) -> Self {
        let columns: Box<[Column]> = components.iter().map(|info| Column::new(info, 0)).collect();
        Self {
            entities: Vec::new(),
            needs_drop: columns.iter().any(Column::needs_drop),
            tracked: components.iter().any(|info| info.declaration.tracked),
            transient: components.iter().any(|info| info.is_transient()),
            disabled_columns: 0,
            columns,
            capacity: 0,
            shrunk_from: 0,
            row_size: components.iter().map(|info| info.layout.size()).fold(size_of::<Entity>(), usize::saturating_add),
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.entities.len()
    }

    #[inline(always)]
    pub(crate) fn entities(&self) -> &[Entity] {
        &self.entities
    }

    #[inline(always)]
    pub(crate) fn has_disabled(&self) -> bool {
        self.disabled_columns != 0
    }

    #[inline(always)]
    pub(super) fn has_metadata(&self) -> bool {
        self.tracked || self.has_disabled()
    }

    pub(crate) fn components(&self) -> impl ExactSizeIterator<Item = &'static ComponentInfo> {
        self.columns.iter().map(|column| column.info)
    }

    /// How many columns it has.
    #[inline]
    pub(crate) fn width(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    pub(crate) fn component(&self, column: usize) -> &'static ComponentInfo {
        self.columns[column].info
    }

    /// Each component with its values. The caller may read them all.
    pub(crate) fn columns(&self) -> impl Iterator<Item = (&'static ComponentInfo, ErasedSlice<'_>)> {
        // SAFETY: the rows are in use. Only an unsafe query writes through a shared table, and its
        // maker rules out other readers of what it writes.
        self.columns.iter().map(|column| (column.info, unsafe { column.slice(0, self.len()) }))
    }

    pub(super) fn column_of(&self, component: &ComponentInfo) -> Option<usize> {
        self.components().position(|own| own == component)
    }

    /// How many rows can be added while one stays spare.
    #[inline]
    pub(super) fn room(&self) -> usize {
        (self.capacity - self.len()).saturating_sub(1)
    }

    /// Makes room for `additional` rows. Every column moves, and the spare row's contents are lost.
    pub(super) fn grow(&mut self, additional: usize) {
        let len = self.len();
        let capacity = len.saturating_add(additional).saturating_add(1).max(self.capacity * 2).max(4);
        // Checked first, so that no column has moved when this panics.
        assert!(self.columns.iter().all(|column| column.could_hold(capacity)), "a table outgrew the address space");
        self.entities.reserve_exact(capacity - len);
        self.reallocate(capacity);
    }

    /// Gives back all the room but the spare row. Every column moves, as in [`grow`](Self::grow).
    pub(super) fn shrink(&mut self) {
        self.shrunk_from = self.capacity;
        self.entities.shrink_to(self.len() + 1);
        self.reallocate(self.len() + 1);
    }

    fn reallocate(&mut self, capacity: usize) {
        for column in &mut self.columns {
            column.grow(self.entities.len(), capacity);
        }
        self.capacity = capacity;
    }

    /// Whether it has shrunk, and then grown to about its old size again.
    pub(super) fn has_regrown(&self) -> bool {
        self.shrunk_from > 0 && self.capacity * 2 > self.shrunk_from
    }

    pub(super) fn capacity(&self) -> usize {
        self.capacity
    }

    pub(super) fn bytes_for(&self, rows: usize) -> usize {
        rows.saturating_mul(self.row_size)
    }

    /// Drops every value in `row`.
    ///
    /// # Safety
    /// `row` is in use, and the caller goes on to close it.
    #[inline]
    pub(super) unsafe fn drop_row(&mut self, row: usize, panics: &mut Panics) {
        if self.needs_drop {
            for column in &self.columns {
                // SAFETY: the row is in use and will not be read again, and `&mut self` rules out borrows.
                unsafe { column.drop_row(row, panics) };
            }
        }
    }

    /// Drops every row. It does not tell the allocator, so the rows must be on their way out of a storage.
    pub(super) fn clear(&mut self, panics: &mut Panics) {
        if self.needs_drop {
            for row in 0..self.len() {
                // SAFETY: the row is in use, and none is afterwards.
                unsafe { self.drop_row(row, panics) };
            }
        }
        self.entities.clear();
    }

    /// Fills `row` with the last row, forgetting its values, and gives the entity that moved.
    #[inline]
    pub(super) fn close(&mut self, row: usize) -> Option<Entity> {
        self.entities.swap_remove(row);
        let last = self.len();
        let moved = self.entities.get(row).copied()?;
        for column in &self.columns {
            // SAFETY: `row < last`, and both were in use. `last` no longer is.
            unsafe { column.write(row, column.at(last)) };
        }
        Some(moved)
    }
}

impl Drop for Rows {
    fn drop(&mut self) {
        let mut panics = Panics::default();
        self.clear(&mut panics);
        panics.resume_in_drop();
    }
}

impl Rows {
    /// Becomes a clone of `source` without its transient columns. It must be empty, and after a panic it still is.
    pub(super) fn copy_from(&mut self, source: &Self) {
        assert!(self.len() == 0);
        let copied = || source.columns().filter(|(info, _)| !info.is_transient());
        if !self.components().eq(copied().map(|(info, _)| info)) {
            *self = Self::new(&copied().map(|(info, _)| info).collect::<Vec<_>>());
        }
        let len = source.len();
        self.disabled_columns = 0;
        if len == 0 {
            return;
        }
        if self.room() < len {
            self.grow(len);
        }

        let (mut panics, mut filled) = (Panics::default(), 0);
        let outcome = panics.catch(|| {
            for (column, (info, values)) in self.columns.iter().zip(copied()) {
                let cloner = info.cloner().expect("`check_copyable` has passed");
                // SAFETY: the two lists of components were compared above, and the column has room and no values.
                unsafe { cloner.write(values, column.at(0), len) };
                filled += 1;
            }
        });
        if outcome.is_some() {
            self.entities.extend_from_slice(&source.entities);
            self.disabled_columns = source.disabled_columns;
        } else {
            for column in &self.columns[..filled] {
                // SAFETY: the column was filled above, and its rows stay out of use.
                (0..len).for_each(|row| unsafe { column.drop_row(row, &mut panics) });
            }
        }
        panics.resume();
    }

    /// Rows that take their values from `columns`, each of which has one for every entity.
    #[cfg(feature = "serde")]
    pub(super) fn from_columns(
        entities: Vec<Entity>,
        mut columns: Vec<(&'static ComponentInfo, crate::util::erased::ErasedVec)>,
    ) -> Self {
        columns.sort_by(|a, b| a.0.stable_order(b.0));
        let mut rows = Self::new(&columns.iter().map(|(info, _)| *info).collect::<Vec<_>>());
        let len = entities.len();
        if len == 0 {
            return rows;
        }
        assert!(columns.iter().all(|(info, values)| values.slice().len() == len && values.slice().kind() == info.kind));
        rows.grow(len);
        for (column, (info, values)) in rows.columns.iter().zip(&mut columns) {
            // SAFETY: the values are of the column's type, it has room for them, and they are forgotten next.
            unsafe { column.at(0).copy_from_nonoverlapping(values.slice().start(), len * info.layout.size()) };
            values.forget();
        }
        rows.entities.extend(entities);
        rows
    }
}

impl Buffers for Rows {
    fn buffer_bytes(&self) -> usize {
        flat(&self.entities)
            + size_of_val(&*self.columns)
            + self.columns.iter().map(Column::buffer_bytes).sum::<usize>()
    }
}
