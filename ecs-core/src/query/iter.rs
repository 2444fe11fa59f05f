//! The iterators of a query.
#![allow(unsafe_code)]

use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;

use super::data::{Chunk, Item, SharedChunk, SharedItem};
use super::fetch::{Fetch, QueryData, Writes};
use super::spans::Spans;
use crate::check::term::Mode;

/// Opens each span in turn, and counts through its rows.
pub(super) struct QueryCursor<'a, D: QueryData> {
    state: <D::Fetch as Fetch>::State<'a>,
    spans: Spans<'a>,
    columns: <D::Fetch as Fetch>::Columns,
    row: usize,
    len: usize,
}

impl<'a, D: QueryData> QueryCursor<'a, D> {
    /// # Safety
    /// `state` and `spans` are from one current plan of `D`. For `'a`, the iterator that gets
    /// this cursor has the borrows that its items need.
    #[inline(always)]
    pub(super) unsafe fn new(state: <D::Fetch as Fetch>::State<'a>, spans: Spans<'a>) -> Self {
        Self { state, spans, columns: D::Fetch::NONE, row: 0, len: 0 }
    }

    #[inline(always)]
    fn next_span(&mut self, mode: Mode) -> Option<usize> {
        let (table, rows) = self.spans.next()?;
        // SAFETY: the plan's tables match.
        self.columns = unsafe { D::Fetch::columns(self.state, table, &rows, mode) };
        (self.row, self.len) = (0, rows.end - rows.start);
        Some(self.len)
    }

    #[inline(always)]
    fn next_row(&mut self, mode: Mode) -> Option<usize> {
        if self.row == self.len {
            self.next_span(mode)?;
        }
        self.row += 1;
        Some(self.row - 1)
    }

    /// Two nested loops, which optimise better than calling `next_row` does.
    #[inline(always)]
    fn fold_rows<B>(
        mut self,
        mode: Mode,
        mut value: B,
        mut step: impl FnMut(B, <D::Fetch as Fetch>::Columns, usize) -> B,
    ) -> B {
        loop {
            for row in self.row..self.len {
                value = step(value, self.columns, row);
            }
            if self.next_span(mode).is_none() {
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
    ($Iter:ident<$($lifetime:lifetime),*>, $Item:ty, $mode:expr, $get:expr) => {
        impl<$($lifetime,)* D: QueryData> Iterator for $Iter<$($lifetime,)* D> {
            type Item = $Item;

            #[inline(always)]
            fn next(&mut self) -> Option<$Item> {
                match self.0.next_row($mode) {
                    // SAFETY: the cursor gives each row once, and its maker has the borrows.
                    Some(row) => Some(unsafe { $get(self.0.columns, row) }),
                    None => None,
                }
            }

            #[inline]
            fn fold<B, G: FnMut(B, $Item) -> B>(self, start: B, mut step: G) -> B {
                // SAFETY: as in `next`.
                self.0.fold_rows($mode, start, |value, columns, row| step(value, unsafe { $get(columns, row) }))
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                let ((least, most), open) = (self.0.spans.size_hint_in_rows(), self.0.len - self.0.row);
                (least + open, Some(most + open))
            }

            fn count(self) -> usize {
                self.0.len - self.0.row + self.0.spans.rows()
            }
        }

        impl<$($lifetime,)* D: QueryData> FusedIterator for $Iter<$($lifetime,)* D> {}
    };
}
row_iterator!(Iter<'w, 'a>, SharedItem<'w, 'a, D>, Mode::Read, shared_item::<D>);
row_iterator!(IterMut<'a>, Item<'a, D>, Mode::Write, D::Fetch::item);

impl<D: QueryData> Clone for Iter<'_, '_, D> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

/// Iterates a query as shared slices. See [`Query::chunks`](crate::Query::chunks).
#[must_use]
pub struct Chunks<'w, 'a, D: QueryData>(pub(super) QueryCursor<'a, D>, pub(super) PhantomData<&'w ()>);

impl<'w, 'a, D: QueryData> Iterator for Chunks<'w, 'a, D> {
    type Item = SharedChunk<'w, 'a, D>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let len = self.0.next_span(Mode::Read)?;
        let columns = self.0.columns;
        // SAFETY: as in `shared_item`, for the whole span.
        Some(unsafe {
            <D::Fetch as Fetch>::Writes::pick(|| D::Fetch::slices(columns, len), || D::Fetch::slice_views(columns, len))
        })
    }
}

/// Iterates a query as slices. See [`Query::chunks_mut`](crate::Query::chunks_mut).
#[must_use]
pub struct ChunksMut<'a, D: QueryData>(pub(super) QueryCursor<'a, D>);

impl<'a, D: QueryData> Iterator for ChunksMut<'a, D> {
    type Item = Chunk<'a, D>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let len = self.0.next_span(Mode::Write)?;
        // SAFETY: the cursor gives each span once, and its maker has the borrows.
        Some(unsafe { D::Fetch::slices(self.0.columns, len) })
    }
}

impl<D: QueryData> fmt::Debug for Iter<'_, '_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Iter").finish_non_exhaustive()
    }
}

impl<D: QueryData> fmt::Debug for IterMut<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IterMut").finish_non_exhaustive()
    }
}

impl<D: QueryData> fmt::Debug for Chunks<'_, '_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chunks").finish_non_exhaustive()
    }
}

impl<D: QueryData> fmt::Debug for ChunksMut<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChunksMut").finish_non_exhaustive()
    }
}
