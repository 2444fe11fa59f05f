//! Who is in one family, kept two ways: by slot, to list the members in order, and by row, for queries and for
//! comparing 64 rows at a time.

use std::ops::Range;

use super::matcher::{Matcher, MemberTest};
use crate::entity::location::{Location, TableId};
use crate::storage::change_log::history::Written;
use crate::storage::store::Storage;
use crate::util::bit_set::BitSet;
use crate::util::grow::get_or_grow;
use crate::util::panics::Panics;
use crate::util::words::{for_each_bit, word_of_range};

#[derive(Default)]
pub(crate) struct Membership {
    pub(super) slots: BitSet,
    /// By table, a bit for each row whose entity is in `slots`. Words past the end are 0.
    rows: Vec<Vec<u64>>,
    /// Those that have entered or left by a plain write since the last sync. Some may have gone back since.
    pub(super) flipped: BitSet,
}

impl Membership {
    /// The words of a table from `first_word` on, which may be fewer than it has rows for.
    #[inline]
    pub(super) fn words(&self, table: TableId, first_word: usize) -> &[u64] {
        self.rows.get(table.index()).and_then(|words| words.get(first_word..)).unwrap_or(&[])
    }

    #[inline]
    pub(super) fn set_row(&mut self, at: Location, is_member: bool) {
        let (word, bit) = (at.row as usize / 64, 1 << (at.row % 64));
        if is_member {
            *get_or_grow(get_or_grow(&mut self.rows, at.table.index()), word) |= bit;
        } else if let Some(bits) = self.rows.get_mut(at.table.index()).and_then(|words| words.get_mut(word)) {
            *bits &= !bit;
        }
    }

    /// Follows the closing of a row, which the table's last row has filled.
    #[inline]
    pub(super) fn close_row(&mut self, storage: &Storage, at: Location) {
        let entities = storage.table(at.table).entities();
        if let Some(moved) = entities.get(at.row as usize) {
            self.set_row(at, self.slots.contains(moved.slot()));
        }
        self.set_row(Location { row: entities.len() as u32, ..at }, false);
    }

    /// Tests the rows that have been written.
    pub(super) fn catch_up(&mut self, matcher: &Matcher, storage: &Storage, written: &Written, panics: &mut Panics) {
        for (table, rows) in &written.ranges {
            if matcher.admits(storage, *table) {
                self.retest(matcher, storage, *table, rows.clone(), panics);
            }
        }
        let mut test = MemberTest::new(matcher, storage);
        for (entity, at) in written.slots.iter().filter_map(|&slot| storage.occupant(slot)) {
            let is_member = panics.catch(|| test.is_member(entity, at)) == Some(true);
            if self.slots.set(entity.slot(), is_member) {
                self.flipped.insert(entity.slot());
                self.set_row(at, is_member);
            }
        }
    }

    fn retest(
        &mut self,
        matcher: &Matcher,
        storage: &Storage,
        table: TableId,
        rows: Range<usize>,
        panics: &mut Panics,
    ) {
        let (entities, old) = (storage.table(table).entities(), get_or_grow(&mut self.rows, table.index()));
        old.resize(old.len().max(rows.end.div_ceil(64)), 0);
        matcher.test_rows(storage, table, rows.clone(), panics, |first_word, new| {
            for ((old, &new), word) in old[first_word..].iter_mut().zip(new).zip(first_word..) {
                if *old == new {
                    continue;
                }
                let flipped = (*old ^ new) & word_of_range(&rows, word);
                *old ^= flipped;
                for_each_bit(flipped, |bit| {
                    let slot = entities[word * 64 + bit].slot();
                    self.slots.set(slot, new >> bit & 1 == 1);
                    self.flipped.insert(slot);
                });
            }
        });
    }

    /// Starts again from every entity.
    pub(super) fn rebuild(&mut self, matcher: &Matcher, storage: &Storage, panics: &mut Panics) {
        self.slots.clear();
        self.rows.iter_mut().for_each(Vec::clear);
        for (table, rows) in matcher.candidates(storage) {
            self.retest(matcher, storage, table, rows, panics);
        }
        self.flipped.clear();
    }

    /// Takes the members of `source`, with none flipped.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.slots.copy_from(&source.slots);
        self.rows.clone_from(&source.rows);
        self.flipped.clear();
    }
}
