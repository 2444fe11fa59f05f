//! The entities that have one set of components.
//!
//! A [`Table`] has a column for exactly the components of a [`ValidSet`], which only the check of the rules can make.
//! Outside a world, in a snapshot or a save, some of those columns may be missing: that is a [`StoredTable`].

use std::ops::{Deref, DerefMut};

use super::rows::Rows;
use crate::component::rules::ValidSet;

/// Rows whose components keep `#[required]` and `#[excludes]`.
pub(crate) struct Table(StoredTable);

impl Table {
    pub(super) fn new(components: ValidSet) -> Self {
        Self(StoredTable { rows: Rows::new(components.components()), components })
    }

    pub(super) fn from_stored(stored: StoredTable) -> Self {
        assert!(stored.is_whole());
        Self(stored)
    }

    /// Changes places with `stored`, which must have all its columns.
    pub(super) fn swap(&mut self, stored: &mut StoredTable) {
        assert!(stored.is_whole());
        std::mem::swap(&mut self.0, stored);
    }

    pub(super) fn as_stored(&self) -> &StoredTable {
        &self.0
    }

    pub(super) fn into_stored(self) -> StoredTable {
        self.0
    }
}

impl Deref for Table {
    type Target = Rows;

    #[inline(always)]
    fn deref(&self) -> &Rows {
        &self.0.rows
    }
}

impl DerefMut for Table {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Rows {
        &mut self.0.rows
    }
}

/// A table outside any world, which lacks its transient components and, if it is from a save, any new defaults.
pub(super) struct StoredTable {
    pub(super) rows: Rows,
    /// What it would have in a world.
    pub(super) components: ValidSet,
}

impl Default for StoredTable {
    fn default() -> Self {
        Self { rows: Rows::new(&[]), components: ValidSet::default() }
    }
}

impl StoredTable {
    /// Whether no column is missing.
    pub(super) fn is_whole(&self) -> bool {
        self.rows.components().eq(self.components.components().iter().copied())
    }

    /// Becomes a clone of `source` without its transient columns. It must be empty.
    pub(super) fn copy_from(&mut self, source: &Self) {
        if self.components != source.components {
            self.components = source.components.clone();
        }
        self.rows.copy_from(&source.rows);
    }
}
