//! The iterators of a query.
#![allow(unsafe_code)]

use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;

use super::data::{Chunk, Item, SharedChunk, SharedItem};
use super::fetch::{Fetch, Open, QueryData, Writes, followed};
use super::row_filter::Span;
use super::spans::Spans;

/// Opens each span in turn, and counts through its rows.
pub(super) struct QueryCursor<'a, D: QueryData> {
    state: <D::Fetch as Fetch>::State<'a>,
    spans: Spans<'a>,
    columns: <D::Fetch as Fetch>::Columns,
    /// The next row, and the end of its run of matching neighbours. Both count from the start of the span.
    row: usize,
    end: usize,
    /// The matching rows of a sparse span that come after that run.
    later: u64,
}

impl<'a, D: QueryData> QueryCursor<'a, D> {
    /// # Safety
    /// `state` and `spans` are from one current plan of `D`. For `'a`, the iterator that gets
    /// this cursor has the borrows that its items need.
    #[inline(always)]
    pub(super) unsafe fn new(state: <D::Fetch as Fetch>::State<'a>, spans: Spans<'a>) -> Self {
        Self { state, spans, columns: D::Fetch::NONE, row: 0, end: 0, later: 0 }
    }

    /// Moves on to the next run of matching neighbours.
    #[inline(always)]
    fn next_run(&mut self, open: Open) -> Option<()> {
        if self.later == 0 {
            let span = self.spans.next()?;
            // SAFETY: the plan's tables match, a span's rows are in use, and `new` was promised the claims.
            self.columns = unsafe { D::Fetch::columns(self.state, span.table, &span.rows, open) };
            if span.sparse == 0 {
                (self.row, self.end) = (0, span.rows.end - span.rows.start);
                return Some(());
            }
            self.later = span.sparse;
        }
        self.row = self.later.trailing_zeros() as usize;
        self.end = self.row + (self.later >> self.row).trailing_ones() as usize;
        // Adding the lowest bit carries through the run, and so clears it.
        self.later &= self.later.wrapping_add(1 << self.row);
        Some(())
    }

    #[inline(always)]
    fn next_row(&mut self, open: Open) -> Option<usize> {
        if self.row == self.end {
            self.next_run(open)?;
        }
        self.row += 1;
        Some(self.row - 1)
    }

    /// The next row that matches, with the columns to take it from.
    #[inline(always)]
    fn next_match(&mut self, open: Open) -> Option<(<D::Fetch as Fetch>::Columns, usize)> {
        loop {
            let row = self.next_row(open)?;
            // SAFETY: the row has not been lent. A query that could write another row's link on the way is refused.
            if let Some(columns) = unsafe { followed::<D::Fetch>(&self.state, self.columns, row, open) } {
                return Some((columns, row));
            }
        }
    }

    fn rows_left_in_span(&self) -> usize {
        self.end - self.row + self.later.count_ones() as usize
    }

    /// Two nested loops, which optimise better than calling `next_row` does.
    #[inline(always)]
    fn fold_rows<B>(
        mut self,
        open: Open,
        mut value: B,
        mut step: impl FnMut(B, <D::Fetch as Fetch>::Columns, usize) -> B,
    ) -> B {
        loop {
            for row in self.row..self.end {
                // SAFETY: the row has not been lent. A query that could write another row's link on the way is refused.
                if let Some(columns) = unsafe { followed::<D::Fetch>(&self.state, self.columns, row, open) } {
                    value = step(value, columns, row);
                }
            }
            if self.next_run(open).is_none() {
                return value;
            }
        }
    }
}

impl<D: QueryData> Clone for QueryCursor<'_, D> {
    fn clone(&self) -> Self {
        Self { spans: self.spans.clone(), ..*self }
    }
}

/// # Safety
/// `row` is within the span. Nothing writes what `D` borrows of it for `'a`, or, if `D` is
/// read-only, for `'w`.
#[inline(always)]
pub(super) unsafe fn shared_item<'w, 'a, D: QueryData>(
    columns: <D::Fetch as Fetch>::Columns,
    row: usize,
) -> SharedItem<'w, 'a, D> {
    // SAFETY: a read-only item needs no more than a view does.
    unsafe { <D::Fetch as Fetch>::Writes::pick(|| D::Fetch::item(columns, row), || D::Fetch::view(columns, row)) }
}

/// Iterates a query without changing anything. See [`Query::iter`](crate::Query::iter).
#[must_use]
pub struct Iter<'w, 'a, D: QueryData>(pub(super) QueryCursor<'a, D>, pub(super) PhantomData<&'w ()>);

/// Iterates a query. See [`Query::iter_mut`](crate::Query::iter_mut).
#[must_use]
pub struct IterMut<'a, D: QueryData>(pub(super) QueryCursor<'a, D>);

macro_rules! row_iterator {
    ($Iter:ident<$($lifetime:lifetime),*>, $Item:ty, $open:expr, $get:expr) => {
        impl<$($lifetime,)* D: QueryData> Iterator for $Iter<$($lifetime,)* D> {
            type Item = $Item;

            #[inline(always)]
            fn next(&mut self) -> Option<$Item> {
                match self.0.next_match($open) {
                    // SAFETY: the cursor gives each row once, and its maker has the borrows.
                    Some((columns, row)) => Some(unsafe { $get(columns, row) }),
                    None => None,
                }
            }

            #[inline]
            fn fold<B, G: FnMut(B, $Item) -> B>(self, start: B, mut step: G) -> B {
                // SAFETY: the cursor gives each row once, and its maker has the borrows.
                self.0.fold_rows($open, start, |value, columns, row| step(value, unsafe { $get(columns, row) }))
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                let ((least, most), opened) = (self.0.spans.size_hint_in_rows(), self.0.rows_left_in_span());
                (if D::Fetch::FOLLOWS_LINKS { 0 } else { least + opened }, Some(most + opened))
            }

            fn count(self) -> usize {
                if const { D::Fetch::FOLLOWS_LINKS } {
                    return self.0.fold_rows(Open::Read, 0, |count, _, _| count + 1);
                }
                self.0.rows_left_in_span() + self.0.spans.rows()
            }
        }

        impl<$($lifetime,)* D: QueryData> FusedIterator for $Iter<$($lifetime,)* D> {}
    };
}
row_iterator!(Iter<'w, 'a>, SharedItem<'w, 'a, D>, Open::Read, shared_item::<D>);
row_iterator!(IterMut<'a>, Item<'a, D>, Open::Write, D::Fetch::item);

impl<D: QueryData> Clone for Iter<'_, '_, D> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

/// Opens each run of matching neighbours in turn.
pub(super) struct ChunkCursor<'a, D: QueryData> {
    state: <D::Fetch as Fetch>::State<'a>,
    spans: Spans<'a>,
    /// What is left of a sparse span.
    rest: Option<Span>,
}

impl<'a, D: QueryData> ChunkCursor<'a, D> {
    /// `rows` has given no row yet.
    pub(super) fn new(rows: QueryCursor<'a, D>) -> Self {
        Self { state: rows.state, spans: rows.spans, rest: None }
    }

    /// The columns of the next run, and its length.
    #[inline(always)]
    pub(super) fn next(&mut self, open: Open) -> Option<(<D::Fetch as Fetch>::Columns, usize)> {
        let Span { table, mut rows, sparse } = self.rest.take().or_else(|| self.spans.next())?;
        if sparse != 0 {
            let len = sparse.trailing_ones();
            let gap = (sparse >> len).trailing_zeros();
            if sparse >> len != 0 {
                self.rest = Some(Span {
                    table,
                    rows: rows.start + (len + gap) as usize..rows.end,
                    sparse: sparse >> len >> gap,
                });
            }
            rows.end = rows.start + len as usize;
        }
        // SAFETY: the plan's tables match, a span's rows are in use, and the maker of the cursor has the claims.
        Some((unsafe { D::Fetch::columns(self.state, table, &rows, open) }, rows.len()))
    }
}

/// Iterates a query as shared slices. See [`Query::chunks`](crate::Query::chunks).
#[must_use]
pub struct Chunks<'w, 'a, D: QueryData>(pub(super) ChunkCursor<'a, D>, pub(super) PhantomData<&'w ()>);

impl<'w, 'a, D: QueryData> Iterator for Chunks<'w, 'a, D> {
    type Item = SharedChunk<'w, 'a, D>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (columns, len) = self.0.next(Open::Read)?;
        // SAFETY: the rows match and are in use. The query is shared, so nothing writes them, and a read-only slice
        // needs no more than a view does.
        Some(unsafe {
            <D::Fetch as Fetch>::Writes::pick(|| D::Fetch::slices(columns, len), || D::Fetch::slice_views(columns, len))
        })
    }
}

/// Iterates a query as slices. See [`Query::chunks_mut`](crate::Query::chunks_mut).
#[must_use]
pub struct ChunksMut<'a, D: QueryData>(pub(super) ChunkCursor<'a, D>);

impl<'a, D: QueryData> Iterator for ChunksMut<'a, D> {
    type Item = Chunk<'a, D>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (columns, len) = self.0.next(Open::Write)?;
        // SAFETY: the cursor gives each span once, and its maker has the borrows.
        Some(unsafe { D::Fetch::slices(columns, len) })
    }
}

macro_rules! debug_by_name {
    ($($Iter:ident<$($lifetime:lifetime),*>),*) => {$(
        impl<D: QueryData> fmt::Debug for $Iter<$($lifetime,)* D> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($Iter)).finish_non_exhaustive()
            }
        }
    )*};
}
debug_by_name!(Iter<'_, '_>, IterMut<'_>, Chunks<'_, '_>, ChunksMut<'_>);
