//! Puts an entity's new values together in a table's spare row, where they can be inspected before the change is made.
//!
//! The spare row is the one just past a table's last entity. Values that are written there are *staged*:
//! `Storage::staged` records them, until a move claims them or `unstage` drops them. At most one row is staged at a
//! time.
//!
//! User code runs here, to make a default or to take a bundle apart. If it panics, nothing is staged.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::slice;

use super::column::Column;
use super::store::{Staged, Storage};
use super::table::Table;
use super::transition::{Transition, TransitionId};
use super::value::ErasedValue;
use crate::component::bundle::{Bundle, Sink, Unpack, ValueSource};
use crate::component::info::{Component, ComponentId};
use crate::entity::location::TableId;
use crate::util::cpu::prefetch_ahead;
use crate::util::erased::ErasedSlice;
use crate::util::panics::Panics;

/// Writes a value at the end of a column, and prefetches the memory after it, where more are likely to follow.
///
/// # Safety
/// `destination` is aligned and writable for a `T`, and nothing borrows it.
#[inline(always)]
unsafe fn write_and_prefetch<T>(destination: *mut T, value: T) {
    if size_of::<T>() != 0 {
        prefetch_ahead(destination);
    }
    // SAFETY: `destination` is aligned, writable and unborrowed, as this function requires.
    unsafe { destination.write(value) };
}

/// Writes or reads the values of one row of a table, in the order in which a bundle lists them.
pub(super) struct RowCursor<'a> {
    columns: &'a [Column],
    /// The column of each of the bundle's remaining values.
    order: slice::Iter<'a, usize>,
    row: usize,
}

impl<'a> RowCursor<'a> {
    /// # Safety
    /// - `order` has the index in `table` of the column for each component of some bundle, in the bundle's order.
    /// - The cursor is passed only to that bundle's `put` or `take`, and only once.
    /// - For `put`, the table has room for `row`, which is not in use.
    /// - For `take`, those columns have values in `row`, which the caller does not use or drop afterwards.
    #[inline(always)]
    pub(super) unsafe fn new(table: &'a Table, order: &'a [usize], row: usize) -> Self {
        Self { columns: &table.columns, order: order.iter(), row }
    }

    /// The address of the bundle's next value.
    ///
    /// # Safety
    /// The bundle has a next value, and it is a `T`.
    #[inline(always)]
    unsafe fn next<T>(&mut self) -> *mut T {
        // SAFETY: `new` requires `order` to have an entry for each of the bundle's values, so there is one for this. It
        // is the index of a column of `T`s, whose allocation includes `row`.
        unsafe {
            let column = self.columns.get_unchecked(*self.order.next().unwrap_unchecked());
            column.start().cast::<T>().as_ptr().add(self.row)
        }
    }
}

impl Sink for RowCursor<'_> {
    #[inline(always)]
    fn put<T: Component>(&mut self, value: T) {
        // SAFETY: `new` requires that only its bundle calls this, and `Parts` that the bundle does so once for each
        // value, in order. So the next value is a `T`. Its address is aligned, and in a row that is not in use.
        unsafe { write_and_prefetch(self.next(), value) };
    }
}

impl ValueSource for RowCursor<'_> {
    #[inline(always)]
    fn take<T: Component>(&mut self) -> T {
        // SAFETY: `new` requires that only its bundle calls this, and `Parts` that the bundle does so once for each
        // value, in order. So the next value is a `T`. `new` also requires that it is initialised, and not used again.
        unsafe { self.next::<T>().read() }
    }
}

/// Writes bundles to many rows of a table. It keeps its own copy of where the first 16 columns start. Otherwise the
/// optimiser would load them again after each write, which for all it knows has changed the table.
#[derive(Clone, Copy)]
pub(super) struct RowWriter<'a> {
    starts: [*mut u8; 16],
    table: &'a Table,
    order: &'a [usize],
}

/// Receives the values of one bundle. Only [`RowWriter::write`] makes one.
struct RowSink<'a> {
    writer: &'a RowWriter<'a>,
    row: usize,
    written: usize,
}

impl<'a> RowWriter<'a> {
    #[inline]
    pub(super) fn new(table: &'a Table, order: &'a [usize]) -> Self {
        let mut starts = [std::ptr::null_mut(); 16];
        for (start, &column) in starts.iter_mut().zip(order) {
            *start = table.columns[column].at(0);
        }
        Self { starts, table, order }
    }

    /// # Safety
    /// The writer's `order` has the column of each of `B`'s components, in `B`'s order. The table has room for `row`,
    /// which is not in use.
    #[inline(always)]
    pub(super) unsafe fn write<B: Bundle>(&self, row: usize, bundle: B) {
        bundle.put(&mut RowSink { writer: self, row, written: 0 });
    }
}

impl Sink for RowSink<'_> {
    #[inline(always)]
    fn put<T: Component>(&mut self, value: T) {
        let RowWriter { starts, table, order } = self.writer;
        let start =
            if self.written < starts.len() { starts[self.written] } else { table.columns[order[self.written]].at(0) };
        self.written += 1;

        // SAFETY: `RowWriter::write` requires that `order` follows the bundle, so `start` is that of a column of `T`s.
        // It also requires that the column has room for the row, and that the row is not in use.
        unsafe { write_and_prefetch(start.cast::<T>().add(self.row), value) };
    }
}

impl Transition {
    #[inline(always)]
    pub(super) fn assert_is_for<Removed: Bundle, Given: Bundle>(&self) {
        assert!(self.bundles == Some(TypeId::of::<(Removed, Given)>()));
    }

    /// Makes the defaults in `row`. If one panics, those before it are dropped.
    ///
    /// # Safety
    /// `target` is this transition's target table, and has room for `row`, which is not in use.
    #[inline(always)]
    pub(super) unsafe fn make_defaults(&self, target: &Table, row: usize) {
        if !self.defaults.is_empty() {
            // SAFETY: `target` is the transition's target, and `row` is allocated and unused, as this function
            // requires.
            unsafe { self.make_each_default(target, row) };
        }
    }

    /// # Safety
    /// `target` is this transition's target table, and has room for `row`, which is not in use.
    unsafe fn make_each_default(&self, target: &Table, row: usize) {
        let mut panics = Panics::default();
        for (done, &(column, rule)) in self.defaults.iter().enumerate() {
            let default = rule.default.as_ref().expect("only a rule with a default is listed");
            // SAFETY: `defaults` pairs each rule with the target's column of the rule's type. That column has room for
            // `row`, which is not in use.
            let outcome = panics.catch(|| unsafe { default.write(target.columns[column].at(row)) });
            if outcome.is_none() {
                for &(made, _) in &self.defaults[..done] {
                    // SAFETY: an earlier turn of the loop wrote this value, and nothing has borrowed it. The panic is
                    // resumed below, so the caller never counts the row as filled.
                    unsafe { target.columns[made].drop_row(row, &mut panics) };
                }
                break;
            }
        }
        panics.resume();
    }
}

impl Storage {
    /// Makes sure that the target has a spare row, and writes the defaults there if `with_defaults`. The caller writes
    /// the given values, and sets `staged`.
    #[inline]
    fn open_row(&mut self, id: TransitionId, with_defaults: bool) -> (&Transition, &Table) {
        self.staged = None;
        let Transition { source, target, .. } = *self.transitions.get(id);
        if source != Some(target) {
            self.make_room(target, 1);
        }
        let (transition, table) = (self.transitions.get(id), &self.tables[target.index()]);
        assert!(source != Some(target) || table.len() > 0);
        if with_defaults {
            // SAFETY: `table` is the transition's target. Either room was made above, or the table has a row, and such
            // a table always has a spare row too. The spare row is not in use, since `staged` was cleared.
            unsafe { transition.make_defaults(table, table.len()) };
        }
        (transition, table)
    }

    /// Stages `given` and the defaults, for a transition that was made for these two bundles.
    #[inline]
    pub(crate) fn stage<Removed: Bundle, Given: Bundle>(&mut self, id: TransitionId, given: Given) {
        self.transitions.get(id).assert_is_for::<Removed, Given>();
        let (transition, table) = self.open_row(id, true);
        // SAFETY: the assertion shows that `transition.given` lists `Given`'s columns, and only `given` gets the
        // cursor. `open_row` has made sure of the spare row, where those columns are empty.
        given.put(&mut unsafe { RowCursor::new(table, &transition.given, table.len()) });
        self.staged = Some(Staged { id, row: table.len(), with_defaults: true });
    }

    /// [`stage`](Self::stage) for a transition that was made from the list of `values`.
    pub(crate) fn stage_erased(&mut self, id: TransitionId, values: Vec<ErasedValue>) {
        let Transition { target, ref given, .. } = *self.transitions.get(id);
        let types = given.iter().map(|&column| self.table(target).columns[column].info);
        assert!(types.eq(values.iter().map(ErasedValue::info)));
        let (transition, table) = self.open_row(id, true);
        for (value, &column) in values.into_iter().zip(&transition.given) {
            // SAFETY: the assertion shows that the column is of the value's type. `open_row` has made sure of the spare
            // row, where that column is empty.
            unsafe { value.move_to(&table.columns[column], table.len()) };
        }
        self.staged = Some(Staged { id, row: table.len(), with_defaults: true });
    }

    /// Stages a spawn's `bundle`, without defaults, while `look` runs, and then gives it back. If `look` panics, the
    /// bundle is leaked.
    pub(crate) fn preview<B: Bundle>(&mut self, id: TransitionId, bundle: B, look: impl FnOnce(&Self)) -> B {
        self.transitions.get(id).assert_is_for::<(), B>();
        let (transition, table) = self.open_row(id, false);
        // SAFETY: the assertion shows that `transition.given` lists `B`'s columns, and only `bundle` gets the cursor.
        // `open_row` has made sure of the spare row, which is empty.
        bundle.put(&mut unsafe { RowCursor::new(table, &transition.given, table.len()) });
        self.staged = Some(Staged { id, row: table.len(), with_defaults: false });
        look(self);
        self.staged = None;
        let transition = self.transitions.get(id);
        let table = self.table(transition.target);
        // SAFETY: the columns are `B`'s, and only `B::take` gets the cursor. `look` had only `&Self`, so the values are
        // still in the spare row. `staged` has been cleared, so nothing uses or drops them afterwards.
        B::take(&mut unsafe { RowCursor::new(table, &transition.given, table.len()) })
    }

    /// The columns that have a staged value, and the row.
    #[inline(always)]
    fn staged_columns(&self) -> impl Iterator<Item = (&Column, usize)> {
        let (columns, given, defaults, row) = match self.staged {
            Some(Staged { id, row, with_defaults }) => {
                let transition = self.transitions.get(id);
                let table = self.table(transition.target);
                assert!(table.len() == row);
                let defaults = if with_defaults { &transition.defaults[..] } else { &[] };
                (&table.columns[..], &transition.given[..], defaults, row)
            }
            None => Default::default(),
        };
        given.iter().chain(defaults.iter().map(|(column, _)| column)).map(move |&column| (&columns[column], row))
    }

    /// The component's value that is staged, if one is.
    #[inline]
    pub(crate) fn staged(&self, component: ComponentId) -> Option<ErasedSlice<'_>> {
        for (column, row) in self.staged_columns() {
            if column.info.id() == component {
                // SAFETY: `staged_columns` gives only columns that have a value in the row, and changing that takes
                // `&mut self`.
                return Some(unsafe { column.slice(row, 1) });
            }
        }
        None
    }

    /// The component's staged value, and the entity's value that it is about to replace. It notes no write.
    #[cfg(feature = "serde")]
    pub(crate) fn staged_and_replaced(
        &mut self,
        entity: crate::entity::id::Entity,
        component: &crate::component::info::ComponentInfo,
    ) -> Option<[crate::util::erased::ErasedMut<'_>; 2]> {
        let values = [self.staged(component.id())?, self.value(entity, component)?];
        // SAFETY: both pointers come from a column's own allocation, and are to values of the component's type. One is in
        // a spare row and the other in a row that is in use, so they differ. `&mut self` rules out other borrows.
        Some(values.map(|value| unsafe {
            crate::util::erased::ErasedMut::from_parts(value.start().cast_mut(), component.kind)
        }))
    }

    /// Drops what is staged.
    pub(crate) fn unstage(&mut self, panics: &mut Panics) {
        for (column, row) in self.staged_columns() {
            // SAFETY: `staged_columns` gives each column that has a value in the row, once. `&mut self` rules out
            // borrows of it, and `staged` is cleared below, so it is not used again.
            unsafe { column.drop_row(row, panics) };
        }
        self.staged = None;
    }

    /// Gives the transition whose values are staged in its target's spare row. The caller now owns those values.
    #[inline(always)]
    pub(super) fn claim_staged(&mut self, source: Option<TableId>) -> TransitionId {
        let Staged { id, row, with_defaults } = self.staged.take().expect("values are staged");
        let transition = self.transitions.get(id);
        assert!(with_defaults && transition.source == source && self.table(transition.target).len() == row);
        id
    }
}
