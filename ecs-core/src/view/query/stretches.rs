//! Walks the rows that a query matches, as runs of neighbours in one table.
#![allow(unsafe_code)]

use std::ops::Range;
use std::slice;

use super::fetch::Fetch;
use super::plan::Plan;
use super::rows::{Judge, Search};
use crate::base::cpu;
use crate::identity::allocator::{Location, TableId};
use crate::identity::checks::term::Mode;
use crate::storage::marks::Tick;
use crate::storage::table::Table;
use crate::view::viewed::Viewed;

pub(crate) type Stretch = (TableId, Range<usize>);

/// The runs of rows of a plan, in iteration order. None is empty.
#[derive(Clone)]
pub(crate) struct Stretches<'w> {
    tables: &'w [Table],
    matched: slice::Iter<'w, TableId>,
    /// Whether a table with no disabled row is one stretch.
    whole_tables: bool,
    judge: Judge<'w>,
    /// The table that is being gone through row by row.
    search: Option<Search>,
}

impl<'w> Stretches<'w> {
    /// # Safety
    /// The plan is current, its claims are the caller's, and none of its rows is lent mutably. The
    /// caller writes only rows that this has given.
    #[inline(always)]
    pub(crate) unsafe fn new(viewed: &'w Viewed, plan: &'w Plan, since: Tick) -> Self {
        let whole_tables = plan.rows.only_enabled;
        if !whole_tables {
            plan.rows.settle(viewed);
        }
        // SAFETY: it has just been settled, and a search looks only at rows that it has not given.
        let judge = unsafe { Judge::new(&plan.rows, viewed, since) };
        Self { tables: viewed.storage.tables(), matched: plan.tables.iter(), whole_tables, judge, search: None }
    }

    pub(crate) fn rows(self) -> usize {
        self.map(|(_, rows)| rows.len()).sum()
    }

    /// How many rows there are, if that can be told without looking at any, and otherwise a bound.
    pub(crate) fn size_hint_in_rows(&self) -> (usize, usize) {
        let rest = self.matched.clone().map(|table| &self.tables[table.index()]);
        let searched = self.search.map_or(0, |search| self.tables[search.table.index()].len());
        rest.fold((0, searched), |(least, most), table| {
            (least + if self.whole_tables && !table.has_disabled() { table.len() } else { 0 }, most + table.len())
        })
    }
}

impl Iterator for Stretches<'_> {
    type Item = Stretch;

    #[inline(always)]
    fn next(&mut self) -> Option<Stretch> {
        loop {
            if let Some(search) = self.search {
                let found = self.judge.next(search);
                self.search = found.as_ref().map(|(_, rest)| *rest);
                if let Some((rows, _)) = found {
                    return Some((search.table, rows));
                }
            }
            let id = *self.matched.next()?;
            let table = &self.tables[id.index()];
            if !self.whole_tables || table.has_disabled() {
                self.search = self.judge.search(id);
            } else if table.len() != 0 {
                return Some((id, 0..table.len()));
            }
        }
    }
}

/// All the stretches of a loop, found before it starts, for threads to share out.
pub(crate) struct Pieces(Vec<(usize, Stretch)>, usize);

impl Pieces {
    pub(crate) fn new(stretches: Stretches<'_>) -> Self {
        let mut rows = 0;
        let placed = stretches.map(|stretch| {
            rows += stretch.1.len();
            (rows - stretch.1.len(), stretch)
        });
        Self(placed.collect(), rows)
    }

    pub(crate) fn rows(&self) -> usize {
        self.1
    }

    /// The rows at these positions of the iteration.
    pub(crate) fn within(&self, positions: Range<usize>) -> impl Iterator<Item = Stretch> {
        let first = self.0.partition_point(|(start, (_, rows))| start + rows.len() <= positions.start);
        self.0[first..].iter().take_while(move |(start, _)| *start < positions.end).map(
            move |(start, (table, rows))| {
                let (skip, end) = (positions.start.saturating_sub(*start), rows.len().min(positions.end - start));
                (*table, rows.start + skip..rows.start + end)
            },
        )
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
    stretches: impl Iterator<Item = Stretch>,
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
