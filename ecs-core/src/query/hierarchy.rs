//! Puts the rows of a loop in an order in which each entity comes after its ancestors.
//!
//! That is the query's own order, except that an entity's ancestors are moved ahead of it. It depends only on the world
//! as it is, so it is the same after a restore or a load. Children are usually stored after their parents, so the result
//! is mostly long spans. Working it out takes one pass over the links, and is done for each run.

use std::ops::Range;

use super::row_filter::Span;
use super::spans::Spans;
use crate::component::single_link::{SingleLink, target_of};
use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::storage::store::Storage;
use crate::util::grow::get_or_grow;

/// The order, and the buffers for working it out.
#[derive(Default)]
pub(crate) struct ParentsFirst {
    /// Neighbouring rows that may be opened together.
    runs: Vec<(TableId, Range<u32>)>,
    /// By slot, the last `round` in which the entity was given its place.
    placed: Vec<u8>,
    round: u8,
    /// By table, which of its rows match.
    tables: Vec<Matching>,
    /// The spans of the query.
    spans: Vec<Span>,
    ancestors: Vec<Location>,
}

#[derive(Default)]
struct Matching {
    is_whole: bool,
    /// Otherwise, by row.
    rows: Vec<bool>,
}

impl Matching {
    #[inline]
    fn has(&self, row: u32) -> bool {
        self.is_whole || self.rows.get(row as usize) == Some(&true)
    }
}

impl ParentsFirst {
    /// Orders the rows of `spans`. The caller has claimed the link's holder on every entity.
    pub(crate) fn arrange<L: SingleLink>(&mut self, spans: &mut Spans<'_>) {
        let storage = spans.storage();
        self.begin(spans);
        // The list stays in place, so that after a panic in the user's `EntityLinks` it still tells `begin` what to clear.
        for index in 0..self.spans.len() {
            let span = self.spans[index].clone();
            if span.sparse == 0 {
                self.place_rows::<L>(storage, span.table, span.rows.clone());
            } else {
                span.matching_rows().for_each(|row| self.place_rows::<L>(storage, span.table, row..row + 1));
            }
        }
    }

    /// Each row of the spans that were given to [`arrange`](Self::arrange) is in one of these, which is within one of those.
    #[inline(always)]
    pub(crate) fn spans(&self) -> impl DoubleEndedIterator<Item = Span> {
        self.runs.iter().map(|(table, rows)| Span {
            table: *table,
            rows: rows.start as usize..rows.end as usize,
            sparse: 0,
        })
    }

    fn begin(&mut self, spans: &mut Spans<'_>) {
        let storage = spans.storage();
        self.runs.clear();
        self.round = self.round.wrapping_add(1);
        if self.round == 0 {
            self.placed.clear();
            self.round = 1;
        }
        self.placed.resize(storage.slot_count(), 0);
        for span in self.spans.drain(..) {
            let matching = &mut self.tables[span.table.index()];
            matching.is_whole = false;
            matching.rows.clear();
        }
        for span in spans.for_loop().filter(|span| !span.rows.is_empty()) {
            let (matching, len) = (get_or_grow(&mut self.tables, span.table.index()), storage.table(span.table).len());
            matching.is_whole = span.len() == len;
            if !matching.is_whole {
                matching.rows.resize(len, false);
                span.matching_rows().for_each(|row| matching.rows[row] = true);
            }
            self.spans.push(span);
        }
    }

    #[inline(always)]
    fn place_rows<L: SingleLink>(&mut self, storage: &Storage, table: TableId, rows: Range<usize>) {
        let entities = &storage.table(table).entities()[rows.clone()];
        let (first, links) = (rows.start, storage.column::<L::Holder>(table, rows).unwrap_or_default());
        let parent = |index: usize| target_of::<L>(links.get(index)?);
        // The rows from `start` up to `next` are in order as they stand.
        let (mut start, mut next) = (0, 0);
        while let Some((index, obstacle)) = place_in_order(&mut self.placed, self.round, entities, next, parent) {
            self.push(table, first + start..first + index);
            (start, next) = (index, index + 1);
            match obstacle {
                Obstacle::WasMoved => start = next,
                Obstacle::WaitsFor(parent) => self.place_ancestors::<L>(storage, parent),
            }
        }
        self.push(table, first + start..first + entities.len());
    }

    /// Places `parent` and its ancestors, as far as they have no place yet. Those that do not match only pass the order on.
    #[inline(always)]
    fn place_ancestors<L: SingleLink>(&mut self, storage: &Storage, parent: Entity) {
        self.ancestors.clear();
        let mut next = Some(parent);
        while let Some(entity) = next.filter(|&entity| !is_placed(&self.placed, self.round, entity))
            && let Some(at) = storage.locate(entity)
        {
            self.placed[entity.slot() as usize] = self.round;
            self.ancestors.push(at);
            next = parent_at::<L>(storage, at);
        }
        while let Some(Location { table, row }) = self.ancestors.pop() {
            if self.tables.get(table.index()).is_some_and(|matching| matching.has(row)) {
                self.push(table, row as usize..row as usize + 1);
            }
        }
    }
    #[inline]
    fn push(&mut self, table: TableId, rows: Range<usize>) {
        if !rows.is_empty() {
            self.runs.push((table, rows.start as u32..rows.end as u32));
        }
    }
}

/// Why a row cannot simply follow the one before it.
enum Obstacle {
    /// It has been placed already, as an ancestor.
    WasMoved,
    /// Its parent has no place yet.
    WaitsFor(Entity),
}

/// Marks `entities` as placed, from the index `from` up to and including the first that is out of order.
#[inline(always)]
fn place_in_order(
    placed: &mut [u8],
    round: u8,
    entities: &[Entity],
    from: usize,
    parent: impl Fn(usize) -> Option<Entity>,
) -> Option<(usize, Obstacle)> {
    for (index, entity) in entities.iter().enumerate().skip(from) {
        if std::mem::replace(&mut placed[entity.slot() as usize], round) == round {
            return Some((index, Obstacle::WasMoved));
        }
        if let Some(parent) = parent(index).filter(|&parent| !is_placed(placed, round, parent)) {
            return Some((index, Obstacle::WaitsFor(parent)));
        }
    }
    None
}

#[inline(always)]
fn is_placed(placed: &[u8], round: u8, entity: Entity) -> bool {
    placed.get(entity.slot() as usize).is_none_or(|&last| last == round)
}

#[inline(always)]
fn parent_at<L: SingleLink>(storage: &Storage, Location { table, row }: Location) -> Option<Entity> {
    target_of::<L>(storage.column(table, row as usize..row as usize + 1)?.first()?)
}
