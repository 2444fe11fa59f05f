//! The entities of one index, in *groups* that each have one value.
//!
//! A group keeps its value's hash but no copy of it. So this is plain data, which a snapshot copies without running any
//! of the user's code.

use std::fmt;

use std::iter::FusedIterator;
use std::num::NonZeroU32;

use foldhash::HashMap;

use crate::entity::id::Entity;
use crate::util::buffers::{Buffers, flat, nested};
use crate::util::grow::get_or_grow;
use crate::util::paged::PagedVec;
use crate::util::revision::Revision;
use crate::util::sorted_set::{SortedIter, SortedSet};

/// A place in a list, plus one, so that an `Option` of it takes no more room.
pub(super) type Number = NonZeroU32;

fn number(index: usize) -> Number {
    Number::MIN.saturating_add(index as u32)
}

fn index(number: Number) -> usize {
    number.get() as usize - 1
}

#[derive(Clone, Copy)]
struct GroupRecord {
    hash: u64,
    /// The first member. Most groups have no other, and then need no allocation.
    lowest: Entity,
    /// The set of the rest.
    others: Option<Number>,
    /// Another group with the same hash.
    next: Option<Number>,
}

/// All the groups of one component.
#[derive(Default)]
pub(crate) struct Groups {
    by_hash: HashMap<u64, Number>,
    records: Vec<GroupRecord>,
    unused_records: Vec<Number>,
    sets: Vec<SortedSet<Entity>>,
    unused_sets: Vec<Number>,
    /// By slot.
    group_of: PagedVec<Option<Number>>,
    revision: Revision,
}

/// Where a value belongs: its hash, and its group if an entity has the value already.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    hash: u64,
    pub(super) group: Option<Number>,
}

impl Groups {
    pub(super) fn shrink_to_fit(&mut self) {
        let old = std::mem::take(self);
        for group in old.iter() {
            let mut placement = Placement { hash: old.records[index(group)].hash, group: None };
            for entity in old.members(group) {
                self.add(entity, placement);
                placement.group = self.group_of(entity);
            }
        }
    }

    pub(super) fn add(&mut self, entity: Entity, Placement { hash, group }: Placement) {
        self.revision.note_change();
        let group = match group {
            Some(group) => {
                let record = &mut self.records[index(group)];
                let others =
                    *record.others.get_or_insert_with(|| self.unused_sets.pop().unwrap_or(number(self.sets.len())));
                get_or_grow(&mut self.sets, index(others)).insert(entity.max(record.lowest));
                record.lowest = entity.min(record.lowest);
                group
            }
            None => {
                let group = self.unused_records.pop().unwrap_or(number(self.records.len()));
                let record = GroupRecord { hash, lowest: entity, others: None, next: self.by_hash.insert(hash, group) };
                match self.records.get_mut(index(group)) {
                    Some(unused) => *unused = record,
                    None => self.records.push(record),
                }
                group
            }
        };
        *self.group_of.get_mut(entity.slot()) = Some(group);
    }

    /// Takes the entity out of its group, if it is in one. Gives that group if it has thereby ended.
    pub(super) fn remove(&mut self, entity: Entity) -> Option<Number> {
        let group = self.group_of.find_mut(entity.slot())?.take()?;
        self.revision.note_change();
        let record = &mut self.records[index(group)];
        let Some(others) = record.others else {
            self.end(group);
            return Some(group);
        };
        let set = &mut self.sets[index(others)];
        if entity == record.lowest {
            record.lowest = set.pop_first().expect("a set that is in use is not empty");
        } else {
            set.remove(entity);
        }
        if set.len() == 0 {
            record.others = None;
            self.unused_sets.push(others);
        }
        None
    }

    fn end(&mut self, group: Number) {
        let GroupRecord { hash, next, .. } = self.records[index(group)];
        let earlier = self.with_hash(hash).take_while(|&other| other != group).last();
        match (earlier, next) {
            (Some(earlier), _) => self.records[index(earlier)].next = next,
            (None, Some(next)) => _ = self.by_hash.insert(hash, next),
            (None, None) => _ = self.by_hash.remove(&hash),
        }
        self.unused_records.push(group);
    }

    #[inline]
    fn with_hash(&self, hash: u64) -> impl Iterator<Item = Number> {
        std::iter::successors(self.by_hash.get(&hash).copied(), |&group| self.records[index(group)].next)
    }

    /// Where a value with this hash belongs. `has_value` tells whether an entity has an equal one.
    #[inline]
    pub(super) fn place(&self, hash: u64, has_value: impl Fn(Entity) -> bool) -> Placement {
        Placement { hash, group: self.with_hash(hash).find(|&group| has_value(self.records[index(group)].lowest)) }
    }

    #[inline]
    pub(super) fn group_of(&self, entity: Entity) -> Option<Number> {
        self.group_of.get(entity.slot())
    }

    #[inline]
    pub(super) fn members(&self, group: Number) -> Group<'_> {
        let GroupRecord { lowest, others, .. } = self.records[index(group)];
        match others.map(|others| &self.sets[index(others)]) {
            Some(others) => Group { lowest: Some(lowest), others: others.iter(), len: others.len() + 1 },
            None => Group { lowest: Some(lowest), others: SortedIter::default(), len: 1 },
        }
    }

    /// Every group, in no particular order.
    pub(super) fn iter(&self) -> impl Iterator<Item = Number> {
        self.by_hash.keys().flat_map(|&hash| self.with_hash(hash))
    }

    /// Becomes like `source`, at no cost if neither has changed since it last did.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        if self.revision.follow(&source.revision) {
            self.by_hash.clone_from(&source.by_hash);
            self.records.clone_from(&source.records);
            self.unused_records.clone_from(&source.unused_records);
            self.unused_sets.clone_from(&source.unused_sets);
            self.group_of.copy_from(&source.group_of);
            self.sets.resize_with(source.sets.len(), SortedSet::default);
            self.sets.iter_mut().zip(&source.sets).for_each(|(set, source)| set.copy_from(source));
        }
    }
}

/// The entities that have one value, in order. See [`World::lookup`](crate::World::lookup).
#[derive(Clone, Default)]
#[must_use]
pub struct Group<'w> {
    lowest: Option<Entity>,
    others: SortedIter<'w, Entity>,
    len: usize,
}

impl Iterator for Group<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        self.len = self.len.checked_sub(1)?;
        self.lowest.take().or_else(|| self.others.next().copied())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl ExactSizeIterator for Group<'_> {}

impl FusedIterator for Group<'_> {}

impl fmt::Debug for Group<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl Buffers for Groups {
    fn buffer_bytes(&self) -> usize {
        // A hash table has a control byte for each entry, and keeps an eighth of them free.
        let by_hash = self.by_hash.capacity() * (size_of::<(u64, Number)>() + 1) * 8 / 7;
        let records = flat(&self.records) + flat(&self.unused_records);
        let sets = nested(&self.sets, SortedSet::buffer_bytes) + flat(&self.unused_sets);
        by_hash + records + sets + self.group_of.buffer_bytes()
    }
}
