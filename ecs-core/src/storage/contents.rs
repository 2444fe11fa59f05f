//! A storage's entities, values and marks as one thing, to be copied, or swapped for another's.
#![allow(unsafe_code)]

use super::marks::Marks;
use super::regroup::Regrouping;
use super::table::Table;
use super::tables::Storage;
use crate::base::panics::Panics;
use crate::identity::allocator::Allocator;
use crate::identity::component::ComponentInfo;
use crate::identity::error::Error;

/// Once it is filled, the allocator has each entity's row, and the marks are those of the rows.
#[derive(Default)]
pub(crate) struct Contents {
    pub(super) allocator: Allocator,
    pub(super) tables: Vec<Table>,
    pub(super) marks: Marks,
    /// By table, the transient components that were left out of it.
    pub(super) omitted: Vec<Vec<&'static ComponentInfo>>,
    /// Whether the above holds. A copy that has panicked leaves it `false`.
    pub(super) is_filled: bool,
}

impl Table {
    /// Becomes a clone of `source` without its transient columns. After a panic it is empty.
    fn copy_from(&mut self, source: &Self) {
        let copied = || source.columns().filter(|(info, _)| !info.is_transient());
        if !self.components().eq(copied().map(|(info, _)| info)) {
            *self = Self::new(&copied().map(|(info, _)| info).collect::<Vec<_>>());
        }
        let (len, mut panics, mut done) = (source.len(), Panics::default(), 0);
        assert!(self.len() == 0);
        if self.room() < len {
            self.grow(len);
        }
        let filled = panics.catch(|| {
            for (column, (info, values)) in self.columns.iter().zip(copied()).filter(|_| len > 0) {
                let cloner = info.cloner().expect("`check_copyable` has passed");
                // SAFETY: the columns are of one type, and this one has room and is not in use.
                unsafe { cloner.write(values, column.at(0), len) };
                done += 1;
            }
        });
        if filled.is_some() {
            self.entities.extend_from_slice(&source.entities);
            self.disabled_columns = source.disabled_columns;
        } else {
            for column in &self.columns[..done] {
                // SAFETY: it was filled above, and the rows stay out of use.
                (0..len).for_each(|row| unsafe { column.drop_row(row, &mut panics) });
            }
        }
        panics.resume();
    }
}

impl Contents {
    pub(crate) fn len(&self) -> usize {
        self.allocator.len()
    }

    pub(crate) fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// Drops the values, and keeps the buffers.
    pub(crate) fn clear(&mut self, panics: &mut Panics) {
        self.is_filled = false;
        self.tables.iter_mut().for_each(|table| table.clear(panics));
    }

    fn copy(&mut self, allocator: &Allocator, tables: &[Table], marks: &Marks) {
        let mut panics = Panics::default();
        self.clear(&mut panics);
        panics.resume();
        self.tables.resize_with(tables.len(), || Table::new(&[]));
        self.tables.iter_mut().zip(tables).for_each(|(table, source)| table.copy_from(source));
        self.allocator.copy_from(allocator);
        self.marks.copy_from(marks);
        self.is_filled = true;
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        assert!(source.is_filled);
        self.omitted.clone_from(&source.omitted);
        self.copy(&source.allocator, &source.tables, &source.marks);
    }
}

impl Storage {
    /// Each component that an entity has and that is not transient, once for each table.
    pub(crate) fn lasting_components(&self) -> impl Iterator<Item = &'static ComponentInfo> {
        self.tables
            .iter()
            .filter(|table| table.len() > 0)
            .flat_map(Table::components)
            .filter(|info| !info.is_transient())
    }

    pub(crate) fn check_copyable(&self) -> Result<(), Error> {
        self.lasting_components().try_for_each(|info| info.cloner().map(drop))
    }

    /// Clones all but the transient components, after [`Self::check_copyable`]. Pending entities count as dead there.
    pub(crate) fn copy_into(&self, contents: &mut Contents) {
        contents.omitted.resize_with(self.tables.len(), Vec::new);
        for (omitted, table) in contents.omitted.iter_mut().zip(&self.tables) {
            omitted.clear();
            omitted.extend(table.components().filter(|info| info.is_transient()));
        }
        contents.copy(&self.allocator, &self.tables, &self.marks);
    }

    /// Takes `contents` for its own, and leaves there buffers to use again. Tells whether the tables are
    /// now others than before. Without a regrouping, no two of the new ones may be alike.
    pub(crate) fn replace_contents(
        &mut self,
        contents: &mut Contents,
        regrouping: Option<Regrouping>,
        panics: &mut Panics,
    ) -> bool {
        assert!(contents.is_filled);
        let is_regrouped = regrouping.is_some();
        if let Some(regrouping) = regrouping {
            *contents = self.regroup(contents, regrouping, panics).into_contents();
        }
        let are_others = self.swap_contents(contents) || is_regrouped;
        contents.clear(panics);
        are_others
    }

    pub(crate) fn into_contents(mut self) -> Contents {
        let mut contents = Contents::default();
        self.swap_contents(&mut contents);
        Contents { is_filled: true, ..contents }
    }

    pub(super) fn swap_contents(&mut self, contents: &mut Contents) -> bool {
        let are_alike = |(own, new): (&Table, &Table)| own.components().eq(new.components());
        let are_others =
            self.tables.len() != contents.tables.len() || !self.tables.iter().zip(&contents.tables).all(are_alike);
        self.staged = None;
        self.changes.forget_notes();
        std::mem::swap(&mut self.allocator, &mut contents.allocator);
        std::mem::swap(&mut self.tables, &mut contents.tables);
        std::mem::swap(&mut self.marks, &mut contents.marks);
        contents.omitted.iter_mut().for_each(Vec::clear);
        self.index_tables(are_others);
        are_others
    }
}
