//! The entities that have one set of components, with a column for each.
//!
//! Every column holds a value in each of the first `len` rows. A table that has ever had a row also
//! has room for row `len`, the *spare row*, where new values are put together before they count.
#![allow(unsafe_code)]

use super::column::Column;
use crate::base::erased::Slice;
use crate::base::panics::Panics;
use crate::identity::component::ComponentInfo;
use crate::identity::entity::Entity;

pub(crate) struct Table {
    pub(super) entities: Vec<Entity>,
    /// In the components' stable order, which is the order in which they are dropped.
    pub(super) columns: Box<[Column]>,
    capacity: usize,
    needs_drop: bool,
    /// Whether a column has stamps.
    pub(super) tracked: bool,
    /// Whether a component is transient.
    pub(super) transient: bool,
    /// How many columns have a disabled row.
    pub(super) disabled_columns: usize,
}

impl Table {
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
    pub(super) fn has_marks(&self) -> bool {
        self.tracked || self.has_disabled()
    }

    pub(crate) fn components(&self) -> impl ExactSizeIterator<Item = &'static ComponentInfo> {
        self.columns.iter().map(|column| column.info)
    }

    /// Each component with its values. The caller may read them all.
    pub(crate) fn columns(&self) -> impl Iterator<Item = (&'static ComponentInfo, Slice<'_>)> {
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
        for column in &mut self.columns {
            column.grow(len, capacity);
        }
        self.capacity = capacity;
    }

    /// Drops every value in `row`.
    ///
    /// # Safety
    /// `row` is in use, and the caller goes on to close it.
    #[inline]
    pub(super) unsafe fn drop_row(&mut self, row: usize, panics: &mut Panics) {
        if self.needs_drop {
            for column in &self.columns {
                // SAFETY: the caller's promise; `&mut self` rules out borrows.
                unsafe { column.drop_row(row, panics) };
            }
        }
    }

    /// Drops every row, behind the allocator's back.
    pub(super) fn clear(&mut self, panics: &mut Panics) {
        for row in 0..if self.needs_drop { self.len() } else { 0 } {
            // SAFETY: the row is in use, and none is afterwards.
            unsafe { self.drop_row(row, panics) };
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

impl Drop for Table {
    fn drop(&mut self) {
        let mut panics = Panics::default();
        self.clear(&mut panics);
        panics.resume_in_drop();
    }
}
