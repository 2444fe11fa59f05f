//! Walks the rows that a query matches, as runs of neighbours in one table.
#![allow(unsafe_code)]

use std::ops::Range;
use std::slice;

use super::fetch::Fetch;
use super::plan::Plan;
use crate::base::cpu;
use crate::identity::allocator::{Location, TableId};
use crate::identity::checks::term::Mode;
use crate::storage::table::Table;
use crate::storage::tables::Storage;

/// The runs of rows of a plan, in iteration order. None is empty.
#[derive(Clone)]
pub(crate) struct Stretches<'w> {
    tables: &'w [Table],
    matched: slice::Iter<'w, TableId>,
}

impl<'w> Stretches<'w> {
    #[inline(always)]
    pub(crate) fn new(storage: &'w Storage, plan: &'w Plan) -> Self {
        Self { tables: storage.tables(), matched: plan.tables.iter() }
    }

    pub(crate) fn rows(self) -> usize {
        self.map(|(_, rows)| rows.len()).sum()
    }

    /// Only the rows at these positions of the iteration.
    #[inline(always)]
    pub(crate) fn within(self, positions: Range<usize>) -> Within<'w> {
        Within { all: self, skip: positions.start, left: positions.len() }
    }
}

impl Iterator for Stretches<'_> {
    type Item = (TableId, Range<usize>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let table = *self.matched.next()?;
            let len = self.tables[table.index()].len();
            if len != 0 {
                return Some((table, 0..len));
            }
        }
    }
}

/// One thread's piece of [`Stretches`].
pub(crate) struct Within<'w> {
    all: Stretches<'w>,
    skip: usize,
    left: usize,
}

impl Iterator for Within<'_> {
    type Item = (TableId, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        while self.left > 0 {
            let (table, rows) = self.all.next()?;
            let skipped = self.skip.min(rows.len());
            let taken = self.left.min(rows.len() - skipped);
            self.skip -= skipped;
            self.left -= taken;
            if taken > 0 {
                return Some((table, rows.start + skipped..rows.start + skipped + taken));
            }
        }
        None
    }
}

/// Calls `visit` for each row, in a loop that is compiled for each CPU path. The path is chosen
/// once, here: choosing for each table costs more than small tables gain.
///
/// # Safety
/// `state` and `stretches` are from one current plan of `D`, and the borrows of `D` on those rows
/// are the caller's.
#[inline(always)]
pub(crate) unsafe fn run_loop<D: Fetch>(
    state: D::State<'_>,
    stretches: impl Iterator<Item = (TableId, Range<usize>)>,
    mut visit: impl FnMut(D::Columns, usize, Location),
) {
    cpu::dispatch(
        #[inline(always)]
        move || {
            for (table, rows) in stretches {
                // SAFETY: the plan's tables match `D`, and the caller has the borrows.
                unsafe {
                    D::each(
                        D::columns(state, table, &rows, Mode::Write),
                        rows.end - rows.start,
                        #[inline(always)]
                        |columns, row| visit(columns, row, Location { table, row: (rows.start + row) as u32 }),
                    );
                }
            }
        },
    );
}
