//! Walks the rows that a query matches, a [`Span`] at a time.
//!
//! Usually every row of a matching table matches, and the table is one span. Only disabled rows, `Added`, `Changed` and
//! families need a [`RowFilter`], which is kept out of the code that is inlined into each loop.
#![allow(unsafe_code)]

use std::ops::Range;
use std::slice;

use super::fetch::Fetch;
use super::plan::QueryPlan;
use super::row_filter::{RowFilter, Span, TableScan};
use super::source::QuerySource;
use crate::entity::location::TableId;
use crate::storage::metadata::Tick;
use crate::storage::store::Storage;
use crate::storage::table::Table;

/// The spans of a plan, in iteration order.
#[derive(Clone)]
pub(crate) struct Spans<'w> {
    source: QuerySource<'w>,
    since: Tick,
    plan: &'w QueryPlan,
    /// The matching tables, if every row of them is known to pass.
    whole: slice::Iter<'w, TableId>,
    /// Otherwise the same tables, to be filtered.
    filtered: Option<FilteredTables<'w>>,
}

#[derive(Clone, Copy)]
struct FilteredTables<'w> {
    filter: RowFilter<'w>,
    /// The matching tables that it has not begun.
    tables: &'w [TableId],
    scan: Option<TableScan>,
}

impl<'w> Spans<'w> {
    /// # Safety
    /// The plan is current, its claims are the caller's, and none of its rows is lent mutably. The
    /// caller writes only rows that this has given.
    #[inline(always)]
    pub(crate) unsafe fn new(source: QuerySource<'w>, plan: &'w QueryPlan, since: Tick) -> Self {
        let mut spans = Self { source, since, plan, whole: plan.tables.iter(), filtered: None };
        if !plan.all_rows_pass(source.storage) {
            spans.whole = [].iter();
            spans.filtered = Some(FilteredTables::new(source, plan, since));
        }
        spans
    }

    /// # Safety
    /// `D` fetches the components that the plan was made for.
    #[inline(always)]
    pub(crate) unsafe fn state<D: Fetch>(&self) -> D::State<'w> {
        // SAFETY: the caller says that this is the plan of `D`.
        unsafe { self.plan.state::<D>(self.source, self.since) }
    }

    pub(crate) fn plan(&self) -> &'w QueryPlan {
        self.plan
    }

    pub(super) fn storage(&self) -> &'w Storage {
        self.source.storage
    }

    /// The same spans in a few registers, for a loop that is a function of its own.
    #[inline(always)]
    pub(crate) fn for_loop(&mut self) -> LoopSpans<'_, 'w> {
        LoopSpans { tables: self.source.storage.tables(), whole: self.whole.clone(), filtered: &mut self.filtered }
    }

    /// How many rows match.
    pub(crate) fn rows(mut self) -> usize {
        self.for_loop().map(|span| span.len()).sum()
    }

    /// Bounds on that, without looking at any row.
    pub(crate) fn size_hint_in_rows(&self) -> (usize, usize) {
        let len = |table: &TableId| self.source.storage.table(*table).len();
        let sure = self.whole.clone().map(len).sum();
        let unsure = |filtered: &FilteredTables<'_>| {
            filtered.tables.iter().chain(filtered.scan.iter().map(|scan| &scan.table)).map(len).sum()
        };
        (sure, sure + self.filtered.as_ref().map_or(0, unsure))
    }
}

impl Iterator for Spans<'_> {
    type Item = Span;

    #[inline(always)]
    fn next(&mut self) -> Option<Span> {
        for &table in &mut self.whole {
            // SAFETY: `new` took `whole` from a current plan, and the tables have been borrowed since.
            let span = unsafe { whole_table(self.source.storage.tables(), table) };
            if span.rows.end != 0 {
                return Some(span);
            }
        }
        // Through a copy. If the call were given the iterator's address, all of it would have to stay in memory.
        let mut filtered = self.filtered?;
        let span = filtered.next();
        self.filtered = Some(filtered);
        span
    }
}

/// It gives empty tables too. Skipping those here would be one more loop beside the user's, and the optimiser spends
/// less on each loop the more there are.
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
        if let Some(&table) = self.whole.next() {
            // SAFETY: `Spans::new` took `whole` from a current plan, and the tables have been borrowed since.
            return Some(unsafe { whole_table(self.tables, table) });
        }
        // Taken apart and put together again, so that the usual answer need not share this one's place in memory.
        let Span { table, rows: Range { start, end }, sparse } = self.filtered.as_mut()?.next()?;
        Some(Span { table, rows: start..end, sparse })
    }
}

/// # Safety
/// `table` is from a plan that is current for `tables`.
#[inline(always)]
unsafe fn whole_table(tables: &[Table], table: TableId) -> Span {
    // SAFETY: the plan is current, so its tables exist.
    Span { table, rows: 0..unsafe { tables.get_unchecked(table.index()) }.len(), sparse: 0 }
}

impl<'w> FilteredTables<'w> {
    #[cold]
    #[inline(never)]
    fn new(source: QuerySource<'w>, plan: &'w QueryPlan, since: Tick) -> Self {
        plan.rows.catch_up_families(source);
        Self { filter: RowFilter { tests: &plan.rows, source, since }, tables: &plan.tables, scan: None }
    }

    #[inline(never)]
    fn next(&mut self) -> Option<Span> {
        loop {
            if let Some(span) = self.scan.as_mut().and_then(|scan| self.filter.next_span(scan)) {
                return Some(span);
            }
            self.scan = None;
            let id = *self.tables.split_off_first()?;
            let table = self.filter.source.storage.table(id);
            if !self.filter.tests.only_enabled || table.has_disabled() {
                self.scan = self.filter.scan(id);
            } else if table.len() != 0 {
                return Some(Span { table: id, rows: 0..table.len(), sparse: 0 });
            }
        }
    }
}

/// All the spans of a loop, found before it starts, for threads to share out. A row's *position* is its place in the
/// iteration, counting the rows that a sparse span skips.
pub(crate) struct SplitSpans {
    /// Each with the position of its first row.
    spans: Vec<(usize, Span)>,
    positions: usize,
}

impl SplitSpans {
    pub(crate) fn new(mut spans: Spans<'_>) -> Self {
        let mut split = Self { spans: Vec::new(), positions: 0 };
        for span in spans.for_loop().filter(|span| !span.rows.is_empty()) {
            let start = split.positions;
            split.positions += span.rows.len();
            split.spans.push((start, span));
        }
        split
    }

    pub(crate) fn positions(&self) -> usize {
        self.positions
    }

    /// The rows at these positions. A sparse span is not cut: it goes with the position of its first row.
    pub(crate) fn within(&self, positions: Range<usize>) -> impl Iterator<Item = Span> {
        let first = self.spans.partition_point(|(start, span)| start + span.rows.len() <= positions.start);
        let spans = self.spans[first..].iter().take_while(move |(start, _)| *start < positions.end);
        spans.filter_map(move |(start, span)| {
            if span.sparse != 0 {
                return (*start >= positions.start).then(|| span.clone());
            }
            let (skip, end) = (positions.start.saturating_sub(*start), span.rows.len().min(positions.end - start));
            Some(Span { rows: span.rows.start + skip..span.rows.start + end, ..*span })
        })
    }
}
