//! Puts new values together in a table's spare row, where they can be looked at before they count.
//!
//! User code runs here to make a default or to take a bundle apart. If it panics, nothing is staged.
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

/// Writes a value at the end of a column, where more are likely to follow.
///
/// # Safety
/// As [`std::ptr::write`].
#[inline(always)]
unsafe fn write_in_turn<T>(place: *mut T, value: T) {
    if size_of::<T>() != 0 {
        prefetch_ahead(place);
    }
    // SAFETY: the same contract.
    unsafe { place.write(value) };
}

/// Walks one row of a table in the order of a bundle.
pub(super) struct RowCursor<'a> {
    columns: &'a [Column],
    order: slice::Iter<'a, usize>,
    row: usize,
}

impl<'a> RowCursor<'a> {
    /// # Safety
    /// Only the bundle whose columns are `order` may get the cursor. The table has room for `row`;
    /// for reading, the row has values, which the caller gives up.
    #[inline(always)]
    pub(super) unsafe fn new(table: &'a Table, order: &'a [usize], row: usize) -> Self {
        Self { columns: &table.columns, order: order.iter(), row }
    }

    /// The place of the bundle's next value.
    ///
    /// # Safety
    /// That value is a `T`.
    #[inline(always)]
    unsafe fn next<T>(&mut self) -> *mut T {
        // SAFETY: by the contract of `new`, `order` has an entry for this value, which is the index
        // of a column of `T`s with room for the row.
        unsafe {
            let column = self.columns.get_unchecked(*self.order.next().unwrap_unchecked());
            column.start().cast::<T>().as_ptr().add(self.row)
        }
    }
}

impl Sink for RowCursor<'_> {
    #[inline(always)]
    fn put<T: Component>(&mut self, value: T) {
        // SAFETY: only the bundle that the cursor was made for calls this, in order, so its next value is a `T`.
        unsafe { write_in_turn(self.next(), value) };
    }
}

impl ValueSource for RowCursor<'_> {
    #[inline(always)]
    fn take<T: Component>(&mut self) -> T {
        // SAFETY: as in `put`, and the maker of the cursor has given the row's values up.
        unsafe { self.next::<T>().read() }
    }
}

/// Writes a bundle to any row of a table. It keeps the first columns' starts itself, since to the optimiser
/// each value that is written might have changed the table.
#[derive(Clone, Copy)]
pub(super) struct RowWriter<'a> {
    starts: [*mut u8; 16],
    table: &'a Table,
    order: &'a [usize],
}

struct RowSink<'a> {
    writer: &'a RowWriter<'a>,
    row: usize,
    written: usize,
}

impl<'a> RowWriter<'a> {
    #[inline]
    pub(super) fn new(table: &'a Table, order: &'a [usize]) -> Self {
        let mut starts = [std::ptr::null_mut(); 16];
        starts.iter_mut().zip(order).for_each(|(start, &column)| *start = table.columns[column].at(0));
        Self { starts, table, order }
    }

    /// # Safety
    /// The order is that of `B`'s columns, and the table has room for `row`.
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

        // SAFETY: the contract of `write`, by which this is a column of `T`s with room for the row.
        unsafe { write_in_turn(start.cast::<T>().add(self.row), value) };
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
    /// `target` is this transition's, and has room for `row`, which is not in use.
    #[inline(always)]
    pub(super) unsafe fn make_defaults(&self, target: &Table, row: usize) {
        if !self.defaults.is_empty() {
            // SAFETY: the same contract.
            unsafe { self.make_each_default(target, row) };
        }
    }

    /// # Safety
    /// As [`make_defaults`](Self::make_defaults).
    unsafe fn make_each_default(&self, target: &Table, row: usize) {
        let mut panics = Panics::default();
        for (done, &(column, rule)) in self.defaults.iter().enumerate() {
            let default = rule.default.as_ref().expect("only a rule with a default is listed");
            // SAFETY: the column is of the rule's type, and has room.
            if panics.catch(|| unsafe { default.write(target.columns[column].at(row)) }).is_none() {
                for &(made, _) in &self.defaults[..done] {
                    // SAFETY: it was written above, and the row stays out of use.
                    unsafe { target.columns[made].drop_row(row, &mut panics) };
                }
                break;
            }
        }
        panics.resume();
    }
}

impl Storage {
    /// Readies the target's spare row, with the defaults if wanted. The caller writes the rest, and sets `staged`.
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
            // SAFETY: a table that has room or a row has a spare row.
            unsafe { transition.make_defaults(table, table.len()) };
        }
        (transition, table)
    }

    /// Stages `given` and the defaults, for a transition that was made for these two bundles.
    #[inline]
    pub(crate) fn stage<Removed: Bundle, Given: Bundle>(&mut self, id: TransitionId, given: Given) {
        self.transitions.get(id).assert_is_for::<Removed, Given>();
        let (transition, table) = self.open_row(id, true);
        // SAFETY: the transition is `Given`'s, and the row is the spare one.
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
            // SAFETY: the types were compared above, and the row is the spare one.
            unsafe { value.move_to(&table.columns[column], table.len()) };
        }
        self.staged = Some(Staged { id, row: table.len(), with_defaults: true });
    }

    /// Stages a spawn's `bundle` alone while `look` runs, and gives it back. A panic leaks it.
    pub(crate) fn preview<B: Bundle>(&mut self, id: TransitionId, bundle: B, look: impl FnOnce(&Self)) -> B {
        self.transitions.get(id).assert_is_for::<(), B>();
        let (transition, table) = self.open_row(id, false);
        // SAFETY: the transition is `B`'s, and the row is the spare one.
        bundle.put(&mut unsafe { RowCursor::new(table, &transition.given, table.len()) });
        self.staged = Some(Staged { id, row: table.len(), with_defaults: false });
        look(self);
        self.staged = None;
        let transition = self.transitions.get(id);
        let table = self.table(transition.target);
        // SAFETY: `look` could change nothing, so the values are still there, and are given up.
        B::take(&mut unsafe { RowCursor::new(table, &transition.given, table.len()) })
    }

    /// The columns that have a staged value, and the row.
    fn staged_columns(&self) -> impl Iterator<Item = (&Column, usize)> {
        self.staged.into_iter().flat_map(|Staged { id, row, with_defaults }| {
            let transition = self.transitions.get(id);
            let table = self.table(transition.target);
            assert!(table.len() == row);
            let defaults = transition.defaults.iter().filter(move |_| with_defaults).map(|(column, _)| column);
            transition.given.iter().chain(defaults).map(move |&column| (&table.columns[column], row))
        })
    }

    /// The component's value that is staged, if one is.
    pub(crate) fn staged(&self, component: ComponentId) -> Option<ErasedSlice<'_>> {
        let (column, row) = self.staged_columns().find(|(column, _)| column.info.id() == component)?;
        // SAFETY: the row has a value, which only `&mut self` can change.
        Some(unsafe { column.slice(row, 1) })
    }

    /// Drops what is staged.
    pub(crate) fn unstage(&mut self, panics: &mut Panics) {
        for (column, row) in self.staged_columns() {
            // SAFETY: the row has a value, which is forgotten below.
            unsafe { column.drop_row(row, panics) };
        }
        self.staged = None;
    }

    /// The transition whose values are in its target's spare row. They are the caller's now.
    #[inline(always)]
    pub(super) fn claim_staged(&mut self, source: Option<TableId>) -> TransitionId {
        let Staged { id, row, with_defaults } = self.staged.take().expect("values are staged");
        let transition = self.transitions.get(id);
        assert!(with_defaults && transition.source == source && self.table(transition.target).len() == row);
        id
    }
}
