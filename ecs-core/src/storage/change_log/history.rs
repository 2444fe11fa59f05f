//! The notes about one component that its subscribers have yet to read.
//!
//! New notes gather in a set, which merges repeats. When somebody reads, they move to a list that all subscribers
//! share, each with its own position in it. So neither a note nor a read costs more for there being other subscribers.

use std::ops::Range;

use crate::entity::location::TableId;
use crate::storage::table::Table;
use crate::util::bit_set::BitSet;
use crate::util::grow::get_or_grow;

/// Rows that may have been written.
#[derive(Default)]
pub(crate) struct Written {
    /// The slots of single entities, some of which may have died.
    pub(crate) slots: Vec<u32>,
    /// Rows of tables. Once a reader is given them, they are all in use and do not overlap.
    pub(crate) ranges: Vec<(TableId, Range<usize>)>,
}

impl Written {
    pub(in crate::storage) fn clear(&mut self) {
        self.slots.clear();
        self.ranges.clear();
    }

    pub(in crate::storage) fn shrink_to_fit(&mut self) {
        self.slots.shrink_to_fit();
        self.ranges.shrink_to_fit();
    }

    fn end(&self) -> Position {
        (self.slots.len(), self.ranges.len())
    }

    /// Joins the ranges that touch, and cuts off the rows that their tables have lost since.
    pub(in crate::storage) fn tidy_ranges(&mut self, tables: &[Table]) {
        self.ranges.retain_mut(|(table, rows)| {
            rows.end = rows.end.min(tables[table.index()].len());
            rows.start < rows.end
        });
        merge(&mut self.ranges);
    }
}

fn merge(ranges: &mut Vec<(TableId, Range<usize>)>) {
    ranges.sort_unstable_by_key(|(table, rows)| (table.index(), rows.start));
    ranges.dedup_by(|(table, rows), (earlier_table, earlier)| {
        let joins = table == earlier_table && rows.start <= earlier.end;
        if joins {
            earlier.end = earlier.end.max(rows.end);
        }
        joins
    });
}

/// How many slots and how many ranges of the shared list a subscriber has read.
type Position = (usize, usize);

#[derive(Default)]
pub(super) struct History {
    new_slots: BitSet,
    new_ranges: Vec<(TableId, Range<usize>)>,
    shared: Written,
    /// By subscriber. `None` is a place that is free.
    positions: Vec<Option<Position>>,
    subscribers: usize,
    /// How many subscribers have not read all of `shared`.
    behind: usize,
}

impl History {
    /// Gives the subscriber's number. It is told of no earlier note.
    pub(super) fn subscribe(&mut self) -> usize {
        self.share_new_notes();
        let number = self.positions.iter().position(Option::is_none).unwrap_or(self.positions.len());
        *get_or_grow(&mut self.positions, number) = Some(self.shared.end());
        self.subscribers += 1;
        number
    }

    pub(super) fn unsubscribe(&mut self, subscriber: usize) {
        self.read(subscriber, &mut Written::default(), usize::MAX);
        self.positions[subscriber] = None;
        self.subscribers -= 1;
    }

    #[inline(always)]
    pub(super) fn has_subscribers(&self) -> bool {
        self.subscribers > 0
    }

    #[inline(always)]
    pub(super) fn note_slot(&mut self, slot: u32) {
        if self.has_subscribers() {
            self.new_slots.insert(slot);
        }
    }

    pub(super) fn note_range(&mut self, table: TableId, rows: Range<usize>) {
        if !self.has_subscribers() {
            return;
        }
        // Before the list grows, so that it stays bounded in a world that never syncs.
        if self.new_ranges.len() == self.new_ranges.capacity() {
            merge(&mut self.new_ranges);
            self.new_ranges.reserve(self.new_ranges.len());
        }
        self.new_ranges.push((table, rows));
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.new_slots.shrink_to_fit();
        self.new_ranges.shrink_to_fit();
        self.shared.shrink_to_fit();
    }

    #[inline]
    pub(super) fn has_ranges(&self) -> bool {
        !self.new_ranges.is_empty() || !self.shared.ranges.is_empty()
    }

    fn share_new_notes(&mut self) {
        let before = self.shared.end();
        self.new_slots.drain(|slot| self.shared.slots.push(slot));
        self.shared.ranges.append(&mut self.new_ranges);
        if self.shared.end() != before {
            self.behind = self.subscribers;
        }
    }

    /// Adds to `written` what has been noted since the subscriber last read. Repeats are merged once the shared list is
    /// longer than `limit`.
    pub(super) fn read(&mut self, subscriber: usize, written: &mut Written, limit: usize) {
        self.share_new_notes();
        let end = self.shared.end();
        let (slots, ranges) = self.positions[subscriber].replace(end).expect("the subscriber exists");
        if (slots, ranges) == end {
            return;
        }
        written.slots.extend_from_slice(&self.shared.slots[slots..]);
        written.ranges.extend_from_slice(&self.shared.ranges[ranges..]);
        self.behind -= 1;
        if self.behind == 0 {
            self.clear();
        } else if end.0 + end.1 > limit {
            self.merge_repeats();
        }
    }

    /// [`read`](Self::read) that leaves the notes unread.
    pub(super) fn peek(&self, subscriber: usize, written: &mut Written) {
        let (slots, ranges) = self.positions[subscriber].expect("the subscriber exists");
        written.slots.extend(self.shared.slots[slots..].iter().copied().chain(self.new_slots.iter()));
        written.ranges.extend(self.shared.ranges[ranges..].iter().chain(&self.new_ranges).cloned());
    }

    /// Keeps the list short while one subscriber reads often and another does not. Those who are behind start again.
    #[cold]
    fn merge_repeats(&mut self) {
        let old_end = self.shared.end();
        self.shared.slots.sort_unstable();
        self.shared.slots.dedup();
        merge(&mut self.shared.ranges);
        for position in self.positions.iter_mut().flatten() {
            *position = if *position == old_end { self.shared.end() } else { (0, 0) };
        }
    }

    /// Forgets every note.
    pub(super) fn clear(&mut self) {
        self.new_slots.clear();
        self.new_ranges.clear();
        self.shared.clear();
        self.positions.iter_mut().flatten().for_each(|position| *position = (0, 0));
        self.behind = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subscriber_that_seldom_reads_misses_nothing_and_keeps_the_list_short() {
        let mut history = History::default();
        let (eager, lazy) = (history.subscribe(), history.subscribe());
        for step in 0..1000 {
            let mut written = Written::default();
            history.note_slot(step % 7);
            history.read(eager, &mut written, 20);
            assert_eq!(written.slots, [step % 7]);
        }
        let mut written = Written::default();
        history.read(lazy, &mut written, 20);
        assert!(written.slots.len() <= 21 && (0..7).all(|slot| written.slots.contains(&slot)));
        assert_eq!(history.shared.end(), (0, 0));
    }
}
