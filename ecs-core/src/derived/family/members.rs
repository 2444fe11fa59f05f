//! Iterating a family.

use std::fmt;
use std::iter::FusedIterator;
use std::vec;

use super::matcher::Matcher;
use crate::entity::id::Entity;
use crate::storage::store::Storage;
use crate::util::bit_set::{BitSet, BitSetIter};
use crate::util::panics::Panics;
use crate::util::words::for_each_bit;

/// The members of a family, in [`Entity`] order. See [`World::members`](crate::World::members).
#[derive(Clone)]
#[must_use]
pub struct MemberIter<'w>(Listing<'w>);

#[derive(Clone)]
enum Listing<'w> {
    Tracked(BitSetIter<'w>, &'w Storage),
    Scanned(vec::IntoIter<Entity>),
}

impl<'w> MemberIter<'w> {
    pub(crate) fn tracked(members: &'w BitSet, storage: &'w Storage) -> Self {
        Self(Listing::Tracked(members.iter(), storage))
    }

    pub(crate) fn empty() -> Self {
        Self(Listing::Scanned(vec::IntoIter::default()))
    }

    pub(crate) fn scanned(matcher: &Matcher, storage: &Storage) -> Self {
        let (mut members, mut panics) = (Vec::new(), Panics::default());
        for (table, rows) in matcher.candidates(storage) {
            let entities = storage.table(table).entities();
            matcher.test_rows(storage, table, rows, &mut panics, |first_word, words| {
                for (&bits, word) in words.iter().zip(first_word..) {
                    for_each_bit(bits, |bit| members.push(entities[word * 64 + bit]));
                }
            });
        }
        panics.resume();
        sort_living(&mut members);
        Self(Listing::Scanned(members.into_iter()))
    }
}

/// Sorts entities of which no two share a slot. Many that fill a good part of their slots are put straight in their places,
/// which is quicker than comparing them.
fn sort_living(entities: &mut Vec<Entity>) {
    const MANY: usize = 1024;
    const SLOTS_FOR_EACH: usize = 4;
    if entities.is_sorted() {
        return;
    }
    let last_slot = entities.iter().max().map_or(0, |last| last.slot() as usize);
    if entities.len() < MANY || last_slot / SLOTS_FOR_EACH > entities.len() {
        return entities.sort_unstable();
    }
    let mut by_slot = vec![None; last_slot + 1];
    for entity in entities.drain(..) {
        by_slot[entity.slot() as usize] = Some(entity);
    }
    entities.extend(by_slot.into_iter().flatten());
}

impl Iterator for MemberIter<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        match &mut self.0 {
            Listing::Tracked(slots, storage) => slots.find_map(|slot| Some(storage.occupant(slot)?.0)),
            Listing::Scanned(members) => members.next(),
        }
    }

    #[inline]
    fn fold<B, F: FnMut(B, Entity) -> B>(self, start: B, step: F) -> B {
        match self.0 {
            Listing::Tracked(slots, storage) => {
                slots.filter_map(|slot| Some(storage.occupant(slot)?.0)).fold(start, step)
            }
            Listing::Scanned(members) => members.fold(start, step),
        }
    }
}

impl FusedIterator for MemberIter<'_> {}

impl fmt::Debug for MemberIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
