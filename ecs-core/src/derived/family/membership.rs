//! Who is in one family, as a bit for each row, so that written rows are tested and compared 64 at a time.
//!
//! Only a family whose members are listed, in the order of their entities, also keeps them by slot.

use std::ops::Range;
use std::sync::OnceLock;

use super::matcher::{Matcher, MemberTest};
use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::storage::change_log::history::Written;
use crate::storage::store::Storage;
use crate::util::bit_set::BitSet;
use crate::util::buffers::{Buffers, flat, nested};
use crate::util::grow::get_or_grow;
use crate::util::panics::Panics;
use crate::util::words::{for_each_bit, word_of_range};

/// How one entity stands with a family. The two differ between a plain write and the next sync.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Standing {
    /// What readers see.
    pub(super) is_member: bool,
    /// What observers have been told.
    pub(super) is_announced: bool,
}

/// The standing of each row of one table. A row that is not in use has no bit set.
#[derive(Default)]
struct TableBits {
    /// Words past the end are 0.
    members: Vec<u64>,
    /// The rows of which observers have been told otherwise.
    unannounced: BitSet,
}

#[derive(Default)]
pub(crate) struct Membership {
    tables: Vec<TableBits>,
    /// The tables that may have an unannounced row.
    unannounced_tables: BitSet,
    /// The members' slots, from when they are first asked for.
    slots: OnceLock<BitSet>,
}

impl Membership {
    /// The members among a table's rows from `first_word` on, which may be fewer words than it has rows for.
    #[inline]
    pub(super) fn words(&self, table: TableId, first_word: usize) -> &[u64] {
        self.tables.get(table.index()).and_then(|bits| bits.members.get(first_word..)).unwrap_or(&[])
    }

    #[inline]
    pub(super) fn slots(&self, storage: &Storage) -> &BitSet {
        self.slots.get_or_init(|| {
            let mut slots = BitSet::default();
            for (bits, table) in self.tables.iter().zip(storage.tables()) {
                for (word, &members) in bits.members.iter().enumerate() {
                    for_each_bit(members, |bit| slots.insert(table.entities()[word * 64 + bit].slot()));
                }
            }
            slots
        })
    }

    /// The same, unless nobody has asked for them.
    pub(super) fn slots_if_kept(&self) -> Option<&BitSet> {
        self.slots.get()
    }

    #[inline(always)]
    fn is_member(&self, at: Location) -> bool {
        let word = self.tables.get(at.table.index()).and_then(|bits| bits.members.get(at.row as usize / 64));
        word.is_some_and(|word| word >> (at.row % 64) & 1 == 1)
    }

    #[inline]
    pub(super) fn standing(&self, at: Location) -> Standing {
        let is_unannounced = self.tables.get(at.table.index()).is_some_and(|bits| bits.unannounced.contains(at.row));
        Standing { is_member: self.is_member(at), is_announced: self.is_member(at) != is_unannounced }
    }

    /// Gives a row another standing, and gives the one that it had. If the entity has thereby entered or left, the
    /// caller goes on to [`list`](Self::list).
    #[inline]
    pub(super) fn replace(&mut self, at: Location, new: Standing) -> Standing {
        let old = self.standing(at);
        if old != new {
            let bits = get_or_grow(&mut self.tables, at.table.index());
            *get_or_grow(&mut bits.members, at.row as usize / 64) ^=
                u64::from(old.is_member != new.is_member) << (at.row % 64);
            if bits.unannounced.set(at.row, new.is_member != new.is_announced) {
                self.unannounced_tables.insert(at.table.index() as u32);
            }
        }
        old
    }

    #[inline]
    pub(super) fn list(&mut self, entity: Entity, is_member: bool) {
        if let Some(slots) = self.slots.get_mut() {
            slots.set(entity.slot(), is_member);
        }
    }

    /// Follows the closing of a row, which the table's last row has filled. Gives the standing of the entity that left.
    #[inline]
    pub(super) fn close_row(&mut self, storage: &Storage, at: Location) -> Standing {
        let last_row = storage.table(at.table).len() as u32;
        let last = self.replace(Location { row: last_row, ..at }, Standing::default());
        if at.row == last_row { last } else { self.replace(at, last) }
    }

    /// Tests the rows that have been written.
    pub(super) fn catch_up(&mut self, matcher: &Matcher, storage: &Storage, written: &Written, panics: &mut Panics) {
        for (table, rows) in &written.ranges {
            if matcher.admits(storage, *table) {
                self.retest(matcher, storage, *table, rows.clone(), panics);
            }
        }
        let mut test = MemberTest::new(matcher, storage);
        for &slot in &written.slots {
            let Some((entity, at)) = storage.occupant(slot) else { continue };
            let is_member = panics.catch(|| test.is_member(entity, at)) == Some(true);
            if is_member != self.is_member(at) {
                self.replace(at, Standing { is_member, ..self.standing(at) });
                self.list(entity, is_member);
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
        let (entities, bits) = (storage.table(table).entities(), get_or_grow(&mut self.tables, table.index()));
        bits.members.resize(bits.members.len().max(rows.end.div_ceil(64)), 0);
        self.unannounced_tables.insert(table.index() as u32);
        matcher.test_rows(storage, table, rows.clone(), panics, |first_word, words| {
            // `words` become the rows that have entered or left.
            let members = &mut bits.members[first_word..][..words.len()];
            words.iter_mut().zip(&*members).for_each(|(new, old)| *new ^= old);
            for edge in [0, words.len() - 1] {
                words[edge] &= word_of_range(&rows, first_word + edge);
            }
            members.iter_mut().zip(&*words).for_each(|(members, flipped)| *members ^= flipped);
            bits.unannounced.flip_words(first_word, words);

            let Some(slots) = self.slots.get_mut() else { return };
            for ((&flipped, &members), word) in words.iter().zip(&*members).zip(first_word..) {
                for_each_bit(flipped, |bit| _ = slots.set(entities[word * 64 + bit].slot(), members >> bit & 1 == 1));
            }
        });
    }

    /// Those that have entered or left since observers were last told, in order, each with whether it is a member.
    pub(super) fn unannounced(&self, storage: &Storage) -> Vec<(Entity, bool)> {
        let mut entities = Vec::new();
        for table in self.unannounced_tables.iter().map(|index| TableId::new(index as usize)) {
            for row in self.tables[table.index()].unannounced.iter() {
                let entity = storage.table(table).entities()[row as usize];
                entities.push((entity, self.standing(Location { table, row }).is_member));
            }
        }
        entities.sort_unstable_by_key(|(entity, _)| entity.slot());
        entities
    }

    /// Counts observers as having been told of everything.
    #[inline]
    pub(super) fn mark_announced(&mut self) {
        self.unannounced_tables.drain(|table| self.tables[table as usize].unannounced.clear());
    }

    /// Starts again from every entity, with none unannounced.
    pub(super) fn rebuild(&mut self, matcher: &Matcher, storage: &Storage, panics: &mut Panics) {
        *self = Self::default();
        for (table, rows) in matcher.candidates(storage) {
            self.retest(matcher, storage, table, rows, panics);
        }
        self.mark_announced();
    }

    pub(super) fn shrink_to_fit(&mut self) {
        for TableBits { members, unannounced } in &mut self.tables {
            members.truncate(members.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1));
            members.shrink_to_fit();
            unannounced.shrink_to_fit();
        }
        if let Some(slots) = self.slots.get_mut() {
            slots.shrink_to_fit();
        }
    }

    /// Takes the members of `source`, with none unannounced.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.mark_announced();
        self.tables.resize_with(source.tables.len(), TableBits::default);
        self.tables.iter_mut().zip(&source.tables).for_each(|(own, source)| own.members.clone_from(&source.members));
        match (self.slots.get_mut(), source.slots.get()) {
            (Some(own), Some(source)) => own.copy_from(source),
            _ => self.slots = source.slots.clone(),
        }
    }
}

impl Buffers for Membership {
    fn buffer_bytes(&self) -> usize {
        nested(&self.tables, |table| flat(&table.members) + table.unannounced.buffer_bytes())
            + self.unannounced_tables.buffer_bytes()
            + self.slots.get().map_or(0, BitSet::buffer_bytes)
    }
}
