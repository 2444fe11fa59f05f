//! The conditions that can differ between the rows of one table: disabled components, stamps and
//! family membership. They are worked out 64 rows at a time.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::row_tests::{RowTests, Test};
use super::source::QuerySource;
use crate::check::term::Stamp;
use crate::component::info::ComponentId;
use crate::entity::location::{Location, TableId};
use crate::storage::metadata::{Stamps, Tick};
use crate::util::words::word_of_range;

/// How many words of rows are tested at once, which spreads the cost of walking the tests.
const BATCH: usize = 16;

/// A run of no more rows than this gains nothing from the loop that vectorises.
const SHORTEST_RUN: u32 = 3;

/// A query's tests, in a world whose families have caught up. It reads stamps, and for a family that is not tracked,
/// values, but only of rows that it has yet to give.
#[derive(Clone, Copy)]
pub(super) struct RowFilter<'w> {
    pub(super) tests: &'w RowTests,
    pub(super) source: QuerySource<'w>,
    pub(super) since: Tick,
}

/// Matching rows of one table that a loop opens together.
#[derive(Clone)]
pub(crate) struct Span {
    pub(crate) table: TableId,
    /// Not empty, and its first row matches.
    pub(crate) rows: Range<usize>,
    /// 0 stands for all of `rows`. Otherwise there are at most 64, and this has a bit for each that matches.
    pub(crate) sparse: u64,
}

impl Span {
    /// The rows that match, in order.
    #[inline]
    pub(super) fn matching_rows(&self) -> impl Iterator<Item = usize> + use<> {
        let (first, sparse) = (self.rows.start, self.sparse);
        self.rows.clone().filter(move |row| sparse == 0 || sparse >> (row - first) & 1 == 1)
    }

    /// How many rows match.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        if self.sparse == 0 { self.rows.len() } else { self.sparse.count_ones() as usize }
    }
}

/// How far a [`RowFilter`] has got in one table.
#[derive(Clone, Copy)]
pub(super) struct TableScan {
    pub(super) table: TableId,
    /// The number of the first word of the batch.
    first_word: usize,
    /// The rows of the batch that pass, and have not been given.
    passing: [u64; BATCH],
    /// A bit for each of those words that is not zero.
    occupied: u32,
    /// How many words the batch has.
    len: usize,
}

impl TableScan {
    /// Marks these rows of the first occupied word as given.
    #[inline(always)]
    fn take(&mut self, bits: u64) {
        let index = self.occupied.trailing_zeros() as usize % BATCH;
        self.passing[index] &= !bits;
        self.occupied &= !(u32::from(self.passing[index] == 0) << index);
    }
}

/// Whether the set bits are anything but one run from bit 0.
#[inline(always)]
fn has_holes(bits: u64) -> bool {
    bits & bits.wrapping_add(1) != 0
}

impl<'w> RowFilter<'w> {
    pub(super) fn passes(self, at: Location) -> bool {
        let mut word = [1 << (at.row % 64)];
        self.retain_matches(at.table, at.row as usize / 64, &mut word);
        word[0] != 0
    }

    /// `None` if no row of the table can pass.
    pub(super) fn scan(self, table: TableId) -> Option<TableScan> {
        self.may_pass(&self.tests.test, table).then_some(TableScan {
            table,
            first_word: 0,
            passing: [0; BATCH],
            occupied: 0,
            len: 0,
        })
    }

    /// The column's stamps, unless none of them is new.
    fn new_stamps(self, component: ComponentId, table: TableId, stamp: Stamp) -> Option<&'w Stamps> {
        let stamps = self.source.storage.metadata.stamps(component, table, stamp)?;
        (stamps.newest.load(Relaxed) > self.since).then_some(stamps)
    }

    fn may_pass(self, test: &Test, table: TableId) -> bool {
        match test {
            Test::Disabled(_) => self.source.storage.table(table).has_disabled(),
            Test::Since(component, stamp) => self.new_stamps(*component, table, *stamp).is_some(),
            Test::All(tests) => tests.iter().all(|test| self.may_pass(test, table)),
            Test::Any(tests) => tests.iter().any(|test| self.may_pass(test, table)),
            Test::Enabled(_) | Test::Has(_) | Test::Lacks(_) | Test::Member(_) => true,
        }
    }

    /// The next span of the table: as many full words as follow each other, or else what passes of one word.
    #[inline]
    pub(super) fn next_span(self, scan: &mut TableScan) -> Option<Span> {
        let (word, mut bits) = self.find_word(scan)?;
        let first = bits.trailing_zeros();
        let later_cuts = self.cuts(scan.table, word) & (u64::MAX << first << 1);
        if later_cuts != 0 {
            bits &= (1 << later_cuts.trailing_zeros()) - 1;
        }
        scan.take(bits);

        let (start, sparse) = (word * 64 + first as usize, bits >> first);
        let mut end = word * 64 + 64 - bits.leading_zeros() as usize;
        // A few rows count as sparse even with no hole, so that scattered rows always take the same branch.
        if has_holes(sparse) | (sparse < 1 << SHORTEST_RUN) {
            return Some(Span { table: scan.table, rows: start..end, sparse });
        }
        while end.is_multiple_of(64)
            && let Some((word, bits)) = self.find_word(scan)
        {
            // The next word goes on with the span only if its rows start where the span ends and have no hole.
            if word * 64 != end || has_holes(bits) || self.cuts(scan.table, word) & bits != 0 {
                break;
            }
            scan.take(bits);
            end += bits.trailing_ones() as usize;
        }
        Some(Span { table: scan.table, rows: start..end, sparse: 0 })
    }

    /// The number and the bits of the next word in which a row passes.
    #[inline(always)]
    fn find_word(self, scan: &mut TableScan) -> Option<(usize, u64)> {
        while scan.occupied == 0 {
            self.test_next_batch(scan)?;
        }
        let index = scan.occupied.trailing_zeros() as usize % BATCH;
        Some((scan.first_word + index, scan.passing[index]))
    }

    /// `None` at the end of the table.
    fn test_next_batch(self, scan: &mut TableScan) -> Option<()> {
        let rows = self.source.storage.table(scan.table).len();
        scan.first_word += scan.len;
        scan.len = (rows.div_ceil(64) - scan.first_word).min(BATCH);
        let words = &mut scan.passing[..scan.len];
        words.fill(u64::MAX);
        let last = words.last_mut()?;
        *last = word_of_range(&(0..rows), scan.first_word + scan.len - 1);
        self.retain_matches(scan.table, scan.first_word, words);
        scan.occupied = words.iter().rev().fold(0, |occupied, &bits| occupied << 1 | u32::from(bits != 0));
        Some(())
    }

    /// The rows of a word at which an optional component turns from enabled to disabled or back. An `Option` is `Some`
    /// for a whole span or for none of it, so a span must end there.
    #[inline]
    fn cuts(self, table: TableId, word: usize) -> u64 {
        let mut cuts = 0;
        for &component in &self.tests.optional {
            let disabled = self.source.storage.metadata.disabled(component, table);
            let row_before = word.checked_sub(1).map_or(0, |word| disabled.word(word) >> 63);
            cuts |= disabled.word(word) ^ (disabled.word(word) << 1 | row_before);
        }
        cuts
    }

    /// Clears the bits of the rows that do not match.
    #[inline]
    fn retain_matches(self, table: TableId, first_word: usize, words: &mut [u64]) {
        if !self.tests.sees_disabled_entities {
            self.source.storage.metadata.disabled(ComponentId::WHOLE_ENTITY, table).clear_in(first_word, words);
        }
        self.retain(&self.tests.test, table, first_word, words);
    }

    /// Clears the bits of the rows that fail `test`. It looks at no row whose bit is clear.
    fn retain(self, test: &Test, table: TableId, first_word: usize, words: &mut [u64]) {
        let storage = self.source.storage;
        match *test {
            Test::Enabled(id) if storage.table_has(table, id) => {
                storage.metadata.disabled(id, table).clear_in(first_word, words)
            }
            Test::Lacks(id) if !storage.table_has(table, id) => {}
            Test::Has(id) if storage.table_has(table, id) => {}
            Test::Enabled(_) | Test::Has(_) | Test::Lacks(_) => words.fill(0),
            Test::Disabled(id) => {
                let disabled = storage.metadata.disabled(id, table);
                words.iter_mut().zip(first_word..).for_each(|(bits, word)| *bits &= disabled.word(word));
            }
            Test::Since(id, stamp) => match self.new_stamps(id, table, stamp) {
                Some(stamps) => stamps.retain_newer(self.since, first_word, words),
                None => words.fill(0),
            },
            Test::Member(family) => self.source.families.retain_members(family, storage, table, first_word, words),
            Test::All(ref tests) => tests.iter().for_each(|test| self.retain(test, table, first_word, words)),
            Test::Any(ref tests) => {
                let mut found = [0; BATCH];
                for test in tests {
                    // Only the rows that no earlier test has passed.
                    let mut rest: [u64; BATCH] =
                        std::array::from_fn(|n| words.get(n).map_or(0, |bits| bits & !found[n]));
                    self.retain(test, table, first_word, &mut rest[..words.len()]);
                    found.iter_mut().zip(rest).for_each(|(found, passed)| *found |= passed);
                }
                words.copy_from_slice(&found[..words.len()]);
            }
        }
    }
}
