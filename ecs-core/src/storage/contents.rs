//! A storage's entities, values and row metadata as one thing, to be copied, or swapped for another's.

use super::metadata::RowMetadata;
use super::store::Storage;
use super::table::{StoredTable, Table};
use crate::entity::allocator::Allocator;
use crate::error::kinds::Error;
use crate::util::buffers::{Buffers, nested};
use crate::util::panics::Panics;

/// Once it is filled, the allocator has each entity's row, and the metadata is that of the rows.
#[derive(Default)]
pub(crate) struct StorageContents {
    pub(super) allocator: Allocator,
    pub(super) tables: Vec<StoredTable>,
    pub(super) metadata: RowMetadata,
    /// Whether the allocator and the metadata fit the rows. A copy that has panicked leaves it `false`.
    pub(super) is_filled: bool,
}

impl StorageContents {
    /// Those of a storage that has never had an entity.
    pub(crate) fn empty() -> Self {
        Self { is_filled: true, ..Self::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.allocator.len()
    }

    /// Drops the values, and keeps the buffers.
    pub(super) fn clear(&mut self, panics: &mut Panics) {
        self.is_filled = false;
        self.tables.iter_mut().for_each(|table| table.rows.clear(panics));
    }

    fn fill<'a>(
        &mut self,
        allocator: &Allocator,
        tables: impl ExactSizeIterator<Item = &'a StoredTable>,
        metadata: &RowMetadata,
    ) {
        let mut panics = Panics::default();
        self.clear(&mut panics);
        panics.resume();

        self.tables.resize_with(tables.len(), StoredTable::default);
        for (table, source) in self.tables.iter_mut().zip(tables) {
            table.copy_from(source);
        }
        self.allocator.copy_from(allocator);
        self.metadata.copy_from(metadata);
        self.is_filled = true;
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        assert!(source.is_filled);
        self.fill(&source.allocator, source.tables.iter(), &source.metadata);
    }
}

impl Storage {
    /// Checks that every component that an entity has is transient or can be cloned.
    pub(crate) fn check_copyable(&self) -> Result<(), Error> {
        let components = self.tables.iter().filter(|table| table.len() > 0).flat_map(|table| table.components());
        components.filter(|info| !info.is_transient()).try_for_each(|info| info.cloner().map(drop))
    }

    /// Clones all but the transient components, after [`Self::check_copyable`]. Pending entities count as dead there.
    pub(crate) fn copy_into(&self, contents: &mut StorageContents) {
        contents.fill(&self.allocator, self.tables.iter().map(Table::as_stored), &self.metadata);
    }

    pub(crate) fn into_contents(mut self) -> StorageContents {
        let mut contents = StorageContents::empty();
        self.swap_contents(&mut contents);
        contents
    }

    /// Changes places with `contents`, whose tables have all their columns. Tells whether the two differ in
    /// which tables they have.
    pub(super) fn swap_contents(&mut self, contents: &mut StorageContents) -> bool {
        // Checked first, since a panic halfway would leave the allocator pointing at the wrong rows.
        assert!(contents.is_filled && contents.tables.iter().all(StoredTable::is_whole));
        let own_sets = self.tables.iter().map(|table| &table.as_stored().components);
        let tables_differ = !own_sets.eq(contents.tables.iter().map(|table| &table.components));

        self.staged = None;
        self.changes.forget_notes();
        std::mem::swap(&mut self.allocator, &mut contents.allocator);
        std::mem::swap(&mut self.metadata, &mut contents.metadata);
        let common = self.tables.len().min(contents.tables.len());
        for (own, new) in self.tables.iter_mut().zip(&mut contents.tables) {
            own.swap(new);
        }
        if self.tables.len() > common {
            contents.tables.extend(self.tables.drain(common..).map(Table::into_stored));
        } else {
            self.tables.extend(contents.tables.drain(common..).map(Table::from_stored));
        }
        self.rebuild_table_lookup(tables_differ);
        tables_differ
    }
}

impl Buffers for StorageContents {
    fn buffer_bytes(&self) -> usize {
        self.allocator.buffer_bytes()
            + nested(&self.tables, |table| table.rows.buffer_bytes())
            + self.metadata.buffer_bytes()
    }
}
