//! Walks the rows that a query matches, as runs of neighbours in one table.
#![allow(unsafe_code)]

use std::ops::Range;
use std::slice;

use super::fetch::Fetch;
use super::plan::QueryPlan;
use super::row_filter::{RowFilter, Search};
use super::source::QuerySource;
use crate::check::term::Mode;
use crate::entity::location::{Location, TableId};
use crate::storage::metadata::Tick;
use crate::storage::store::Storage;
use crate::storage::table::Table;
use crate::util::cpu;

pub(crate) type Span = (TableId, Range<usize>);

/// The runs of rows of a plan, in iteration order. None is empty.
#[derive(Clone)]
pub(crate) struct Spans<'w> {
    storage: &'w Storage,
    plan: &'w QueryPlan,
    /// The matching tables, if every row of them is known to pass.
    whole: slice::Iter<'w, TableId>,
    /// Otherwise the slow way, which is kept out of the loops that inline `next`.
    filtered: Option<FilteredTables<'w>>,
}

#[derive(Clone, Copy)]
struct FilteredTables<'w> {
    filter: RowFilter<'w>,
    matched: &'w [TableId],
    /// The table that is being gone through row by row.
    search: Option<Search>,
}

impl<'w> Spans<'w> {
    /// # Safety
    /// The plan is current, its claims are the caller's, and none of its rows is lent mutably. The
    /// caller writes only rows that this has given.
    #[inline(always)]
    pub(crate) unsafe fn new(source: QuerySource<'w>, plan: &'w QueryPlan, since: Tick) -> Self {
        let mut spans = Self { storage: source.storage, plan, whole: plan.tables.iter(), filtered: None };
        if !plan.all_rows_pass(source.storage) {
            spans.whole = [].iter();
            // SAFETY: the same contract.
            spans.filtered = Some(unsafe { FilteredTables::new(source, plan, since) });
        }
        spans
    }

    /// # Safety
    /// `D` fetches the components that the plan was made for.
    #[inline(always)]
    pub(crate) unsafe fn state<D: Fetch>(&self) -> D::State<'w> {
        // SAFETY: the same contract.
        unsafe { self.plan.state::<D>(self.storage) }
    }

    /// The same spans in a few registers, for a loop that is a function of its own.
    #[inline(always)]
    pub(crate) fn for_loop(&mut self) -> LoopSpans<'_, 'w> {
        LoopSpans { tables: self.storage.tables(), whole: self.whole.clone(), filtered: &mut self.filtered }
    }

    pub(crate) fn rows(self) -> usize {
        self.map(|(_, rows)| rows.len()).sum()
    }

    /// Bounds on how many rows there are, without looking at any.
    pub(crate) fn size_hint_in_rows(&self) -> (usize, usize) {
        let len = |table: &TableId| self.storage.table(*table).len();
        let sure = self.whole.clone().map(len).sum();
        let unsure = |filtered: &FilteredTables<'_>| {
            filtered.matched.iter().chain(filtered.search.iter().map(|search| &search.table)).map(len).sum()
        };
        (sure, sure + self.filtered.as_ref().map_or(0, unsure))
    }
}

impl Iterator for Spans<'_> {
    type Item = Span;

    #[inline(always)]
    fn next(&mut self) -> Option<Span> {
        // SAFETY: `Spans::new` took `whole` from a current plan, and the tables have been borrowed since.
        if let Some(span) = unsafe { next_whole(self.storage.tables(), &mut self.whole) } {
            return Some(span);
        }
        // Through a copy, so that the caller's own state can stay in registers.
        let mut filtered = self.filtered?;
        let span = filtered.next(self.storage.tables());
        self.filtered = Some(filtered);
        span
    }
}

pub(crate) struct LoopSpans<'a, 'w> {
    tables: &'w [Table],
    whole: slice::Iter<'w, TableId>,
    /// Left in memory, or the optimiser would copy the whole loop for each case.
    filtered: &'a mut Option<FilteredTables<'w>>,
}

impl Iterator for LoopSpans<'_, '_> {
    type Item = Span;

    #[inline(always)]
    fn next(&mut self) -> Option<Span> {
        // SAFETY: `Spans::new` took `whole` from a current plan, and the tables have been borrowed since.
        if let Some(span) = unsafe { next_whole(self.tables, &mut self.whole) } {
            return Some(span);
        }
        // Taken apart, so that the usual answer need not share its place in memory.
        let (table, Range { start, end }) = self.filtered.as_mut()?.next(self.tables)?;
        Some((table, start..end))
    }
}

/// The next table that is not empty, as one span.
///
/// # Safety
/// `whole` is from a plan that is current for `tables`.
#[inline(always)]
unsafe fn next_whole(tables: &[Table], whole: &mut slice::Iter<'_, TableId>) -> Option<Span> {
    for &table in whole {
        // SAFETY: the plan is current, so its tables exist.
        let len = unsafe { tables.get_unchecked(table.index()) }.len();
        if len != 0 {
            return Some((table, 0..len));
        }
    }
    None
}

impl<'w> FilteredTables<'w> {
    /// # Safety
    /// As [`Spans::new`].
    #[cold]
    #[inline(never)]
    unsafe fn new(source: QuerySource<'w>, plan: &'w QueryPlan, since: Tick) -> Self {
        plan.rows.catch_up_families(source);
        // SAFETY: it has just been settled, and a search looks only at rows that it has not given.
        Self { filter: unsafe { RowFilter::new(&plan.rows, source, since) }, matched: &plan.tables, search: None }
    }

    #[cold]
    #[inline(never)]
    fn next(&mut self, tables: &[Table]) -> Option<Span> {
        loop {
            if let Some((rows, rest)) = self.search.take().and_then(|search| self.filter.next(search)) {
                self.search = Some(rest);
                return Some((rest.table, rows));
            }
            let id = *self.matched.split_off_first()?;
            let table = &tables[id.index()];
            if !self.filter.asks_only_enabled() || table.has_disabled() {
                self.search = self.filter.search(id);
            } else if table.len() != 0 {
                return Some((id, 0..table.len()));
            }
        }
    }
}

/// All the spans of a loop, found before it starts, for threads to share out.
pub(crate) struct SplitSpans(Vec<(usize, Span)>, usize);

impl SplitSpans {
    pub(crate) fn new(spans: Spans<'_>) -> Self {
        let mut rows = 0;
        let placed = spans.map(|span| {
            rows += span.1.len();
            (rows - span.1.len(), span)
        });
        Self(placed.collect(), rows)
    }

    pub(crate) fn rows(&self) -> usize {
        self.1
    }

    /// The rows at these positions of the iteration.
    pub(crate) fn within(&self, positions: Range<usize>) -> impl Iterator<Item = Span> {
        let first = self.0.partition_point(|(start, (_, rows))| start + rows.len() <= positions.start);
        self.0[first..].iter().take_while(move |(start, _)| *start < positions.end).map(
            move |(start, (table, rows))| {
                let (skip, end) = (positions.start.saturating_sub(*start), rows.len().min(positions.end - start));
                (*table, rows.start + skip..rows.start + end)
            },
        )
    }
}

/// Calls `visit` for each row, with the first row of its span, in a loop that is compiled for each CPU path.
/// The path is chosen once, here: choosing for each table costs more than small tables gain.
///
/// `open` runs on the far side of that choice, so that what it gives need not pass through memory.
///
/// # Safety
/// The state and the spans are from one current plan of `D`, and the borrows of `D` on those rows
/// are the caller's.
#[inline(always)]
pub(crate) unsafe fn run_loop<'w, D: Fetch, S: Iterator<Item = Span>>(
    open: impl FnOnce() -> (D::State<'w>, S),
    mut visit: impl FnMut(&D::Columns, usize, &Location),
) {
    cpu::dispatch(
        #[inline(always)]
        move || {
            let (state, spans) = open();
            for (table, rows) in spans {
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
