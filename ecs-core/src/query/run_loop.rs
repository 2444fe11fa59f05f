//! The loop of every system and `for_each`, over the spans that it is given.
#![allow(unsafe_code)]

use super::fetch::{Fetch, Open, followed};
use super::row_filter::Span;
use crate::entity::location::Location;
use crate::util::cpu;
use crate::util::words::for_each_bit;

/// Calls `visit` for each row, with the first row of its span, in a loop that is compiled for each CPU path.
/// The path is chosen once, here: choosing for each table costs more than small tables gain.
///
/// `open` runs on the far side of that choice, so that what it gives need not pass through memory.
///
/// With `SHORT_BORROWS`, link fields are compared before and after each visit, and logged only where one has changed.
/// If the body does not touch them, the optimiser removes the comparison.
///
/// `BACKWARDS` turns round the rows of each span that is not sparse.
///
/// # Safety
/// The state and the spans are from one current plan of `D`, and the borrows of `D` on those rows are the caller's.
/// With `SHORT_BORROWS`, no item outlives the visit that made it. Without, `D` writes nothing through a link.
#[inline(always)]
pub(crate) unsafe fn run_loop<
    'w,
    D: Fetch,
    S: Iterator<Item = Span>,
    const SHORT_BORROWS: bool,
    const BACKWARDS: bool,
>(
    open: impl FnOnce() -> (D::State<'w>, S),
    mut visit: impl FnMut(&D::Columns, usize, &Location),
) {
    cpu::dispatch(
        #[inline(always)]
        move || {
            let (state, spans) = open();
            for span in spans {
                if span.rows.start == span.rows.end {
                    continue;
                }
                let first = &Location { table: span.table, row: span.rows.start as u32 };
                // SAFETY: the plan's tables match `D`, the span's rows are in use, and the caller has the borrows. A
                // row's links are read only while no item of it is in use.
                unsafe {
                    if const { SHORT_BORROWS && D::SINGLE_LINKS > 0 && D::SINGLE_LINKS <= MAX_COMPARED_LINKS } {
                        let columns = D::columns(state, span.table, &span.rows, Open::WriteComparingLinks);
                        let (log_links, mut changed) = (LogLinks::<D>(state, &span), false);
                        visit_span::<D, BACKWARDS>(
                            &state,
                            columns,
                            &span,
                            #[inline(always)]
                            |columns, row| {
                                // They start unequal, and as the bits of no entity, so that a field which cannot be
                                // compared counts as changed.
                                let mut before = [1 << 32; MAX_COMPARED_LINKS];
                                let mut after = [2 << 32; MAX_COMPARED_LINKS];
                                D::read_links(*columns, row, &mut before);
                                visit(columns, row, first);
                                D::read_links(*columns, row, &mut after);
                                for link in 0..D::SINGLE_LINKS {
                                    changed |= before[link] != after[link];
                                }
                            },
                        );
                        if !changed {
                            std::mem::forget(log_links);
                        }
                    } else {
                        let columns = D::columns(state, span.table, &span.rows, Open::Write);
                        visit_span::<D, BACKWARDS>(
                            &state,
                            columns,
                            &span,
                            #[inline(always)]
                            |columns, row| visit(columns, row, first),
                        );
                    }
                }
            }
        },
    );
}

/// A loop with more single link fields than this logs them all without comparing.
const MAX_COMPARED_LINKS: usize = 8;

/// Logs a span's links when it is dropped, so that a panic in the loop logs them too.
struct LogLinks<'w, 'a, D: Fetch>(D::State<'w>, &'a Span);

impl<D: Fetch> Drop for LogLinks<'_, '_, D> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: only `run_loop` makes one, for a span that it has just opened in the same way.
        unsafe { D::columns(self.0, self.1.table, &self.1.rows, Open::LogLinks) };
    }
}

/// # Safety
/// `columns` were opened on `span`, and the borrows of `D` on its matching rows are the caller's.
#[inline(always)]
unsafe fn visit_span<D: Fetch, const BACKWARDS: bool>(
    state: &D::State<'_>,
    columns: D::Columns,
    span: &Span,
    mut visit: impl FnMut(&D::Columns, usize),
) {
    if const { D::FOLLOWS_LINKS || BACKWARDS } {
        // No slice is made here, since a link may lead into the same column. There is one loop for dense and sparse
        // spans, so that the body is compiled once.
        let (len, mut sparse) = (span.len(), span.sparse);
        for index in 0..len {
            let mut row = if BACKWARDS { len - 1 - index } else { index };
            if span.sparse != 0 {
                row = sparse.trailing_zeros() as usize;
                sparse &= sparse - 1;
            }
            // SAFETY: the row matches and has not been lent, and an earlier item that could write a link on the way from
            // it has ended.
            if let Some(columns) = unsafe { followed::<D>(state, columns, row, Open::Write) } {
                visit(&columns, row);
            }
        }
    } else if span.sparse == 0 {
        // SAFETY: every row of the span matches, so they are all the caller's.
        unsafe { D::each(columns, span.rows.end - span.rows.start, visit) };
    } else {
        // No slice is made here, since the rows in between may be another query's.
        for_each_bit(
            span.sparse,
            #[inline(always)]
            |row| visit(&columns, row),
        );
    }
}
