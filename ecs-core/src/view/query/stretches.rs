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
use crate::storage::tables::Storage;
use crate::view::viewed::Viewed;

pub(crate) type Stretch = (TableId, Range<usize>);

/// The runs of rows of a plan, in iteration order. None is empty.
#[derive(Clone)]
pub(crate) struct Stretches<'w> {
    storage: &'w Storage,
    plan: &'w Plan,
    /// The matching tables, if every row of them is known to pass.
    whole: slice::Iter<'w, TableId>,
    /// Otherwise the slow way, which is kept out of the loops that inline `next`.
    sifter: Option<Sifter<'w>>,
}

#[derive(Clone, Copy)]
struct Sifter<'w> {
    judge: Judge<'w>,
    matched: &'w [TableId],
    /// The table that is being gone through row by row.
    search: Option<Search>,
}

impl<'w> Stretches<'w> {
    /// # Safety
    /// The plan is current, its claims are the caller's, and none of its rows is lent mutably. The
    /// caller writes only rows that this has given.
    #[inline(always)]
    pub(crate) unsafe fn new(viewed: &'w Viewed, plan: &'w Plan, since: Tick) -> Self {
        let mut stretches = Self { storage: &viewed.storage, plan, whole: plan.tables.iter(), sifter: None };
        if !plan.all_rows_pass(&viewed.storage) {
            stretches.whole = [].iter();
            // SAFETY: the same contract.
            stretches.sifter = Some(unsafe { Sifter::new(viewed, plan, since) });
        }
        stretches
    }

    /// # Safety
    /// `D` fetches the components that the plan was made for.
    #[inline(always)]
    pub(crate) unsafe fn state<D: Fetch>(&self) -> D::State<'w> {
        // SAFETY: the same contract.
        unsafe { self.plan.state::<D>(self.storage) }
    }

    /// The same stretches in a few registers, for a loop that is a function of its own.
    #[inline(always)]
    pub(crate) fn feed(&mut self) -> Feed<'_, 'w> {
        Feed { tables: self.storage.tables(), whole: self.whole.clone(), sifter: &mut self.sifter }
    }

    pub(crate) fn rows(self) -> usize {
        self.map(|(_, rows)| rows.len()).sum()
    }

    /// Bounds on how many rows there are, without looking at any.
    pub(crate) fn size_hint_in_rows(&self) -> (usize, usize) {
        let len = |table: &TableId| self.storage.table(*table).len();
        let sure = self.whole.clone().map(len).sum();
        let unsure = |sifter: &Sifter<'_>| {
            sifter.matched.iter().chain(sifter.search.iter().map(|search| &search.table)).map(len).sum()
        };
        (sure, sure + self.sifter.as_ref().map_or(0, unsure))
    }
}

impl Iterator for Stretches<'_> {
    type Item = Stretch;

    #[inline(always)]
    fn next(&mut self) -> Option<Stretch> {
        if let Some(stretch) = next_whole(self.storage.tables(), &mut self.whole) {
            return Some(stretch);
        }
        // Through a copy, so that the caller's own state can stay in registers.
        let mut sifter = self.sifter?;
        let stretch = sifter.next(self.storage.tables());
        self.sifter = Some(sifter);
        stretch
    }
}

pub(crate) struct Feed<'a, 'w> {
    tables: &'w [Table],
    whole: slice::Iter<'w, TableId>,
    /// Left in memory, or the optimiser would copy the whole loop for each case.
    sifter: &'a mut Option<Sifter<'w>>,
}

impl Iterator for Feed<'_, '_> {
    type Item = Stretch;

    #[inline(always)]
    fn next(&mut self) -> Option<Stretch> {
        if let Some(stretch) = next_whole(self.tables, &mut self.whole) {
            return Some(stretch);
        }
        // Taken apart, so that the usual answer need not share its place in memory.
        let (table, Range { start, end }) = self.sifter.as_mut()?.next(self.tables)?;
        Some((table, start..end))
    }
}

/// `whole` is from a current plan.
#[inline(always)]
fn next_whole(tables: &[Table], whole: &mut slice::Iter<'_, TableId>) -> Option<Stretch> {
    for &table in whole {
        // SAFETY: the plan is current, so its tables exist.
        let len = unsafe { tables.get_unchecked(table.index()) }.len();
        if len != 0 {
            return Some((table, 0..len));
        }
    }
    None
}

impl<'w> Sifter<'w> {
    /// # Safety
    /// As [`Stretches::new`].
    #[cold]
    #[inline(never)]
    unsafe fn new(viewed: &'w Viewed, plan: &'w Plan, since: Tick) -> Self {
        plan.rows.settle(viewed);
        // SAFETY: it has just been settled, and a search looks only at rows that it has not given.
        Self { judge: unsafe { Judge::new(&plan.rows, viewed, since) }, matched: &plan.tables, search: None }
    }

    #[cold]
    #[inline(never)]
    fn next(&mut self, tables: &[Table]) -> Option<Stretch> {
        loop {
            if let Some((rows, rest)) = self.search.take().and_then(|search| self.judge.next(search)) {
                self.search = Some(rest);
                return Some((rest.table, rows));
            }
            let id = *self.matched.split_off_first()?;
            let table = &tables[id.index()];
            if !self.judge.asks_only_enabled() || table.has_disabled() {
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

/// Calls `visit` for each row, with the first row of its stretch, in a loop that is compiled for each CPU path.
/// The path is chosen once, here: choosing for each table costs more than small tables gain.
///
/// `open` runs on the far side of that choice, so that what it gives need not pass through memory.
///
/// # Safety
/// The state and the stretches are from one current plan of `D`, and the borrows of `D` on those rows
/// are the caller's.
#[inline(always)]
pub(crate) unsafe fn run_loop<'w, D: Fetch, S: Iterator<Item = Stretch>>(
    open: impl FnOnce() -> (D::State<'w>, S),
    mut visit: impl FnMut(&D::Columns, usize, &Location),
) {
    cpu::dispatch(
        #[inline(always)]
        move || {
            let (state, stretches) = open();
            for (table, rows) in stretches {
                let first = &Location { table, row: rows.start as u32 };
                // SAFETY: the plan's tables match `D`, and the caller has the borrows.
                unsafe {
                    D::each(
                        D::columns(state, table, &rows, Mode::Write),
                        rows.end - rows.start,
                        #[inline(always)]
                        |columns, row| visit(columns, row, first),
                    );
                }
            }
        },
    );
}
