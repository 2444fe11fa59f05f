//! Finds entities by the value of a component.
//!
//! The entities that have one value are a *group*. A group keeps the value's hash but no copy of it: to compare, the
//! index reads the value of the group's first member. So it is plain data, which a snapshot copies without running any
//! of the user's code, and the user's `Hash` and `Eq` run only to find a group, before anything changes.

use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::iter::FusedIterator;
use std::num::NonZeroU32;
use std::sync::LazyLock;

use foldhash::HashMap;

use crate::component::info::{Component, ComponentInfo};
use crate::entity::id::Entity;
use crate::storage::store::Storage;
use crate::util::erased::ErasedSlice;
use crate::util::grow::get_or_grow;
use crate::util::paged::PagedVec;
use crate::util::panics::Panics;
use crate::util::revision::Revision;
use crate::util::sorted_set::{SortedIter, SortedSet};

/// How to index one component type.
pub struct IndexOps {
    pub(crate) unique: bool,
    hash: fn(ErasedSlice<'_>) -> u64,
    are_equal: fn(ErasedSlice<'_>, ErasedSlice<'_>) -> bool,
    pub(super) new_value_set: fn() -> ValueSet,
}

/// Keeps a clone of each value that it is given, and tells whether that is new.
pub(super) type ValueSet = Box<dyn FnMut(ErasedSlice<'_>) -> bool>;

/// What an index needs of its component.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is found by value, so it needs `#[derive(Clone, PartialEq, Eq, Hash)]`",
    label = "lacks one of these"
)]
pub trait IndexKey: Clone + Eq + Hash {}

#[diagnostic::do_not_recommend]
impl<T: Clone + Eq + Hash> IndexKey for T {}

/// One seed for the process, so that a hash holds in any world that it is copied to.
static HASHER: LazyLock<foldhash::fast::RandomState> = LazyLock::new(Default::default);

impl IndexOps {
    /// Those of `T`.
    pub fn of<T: Component + IndexKey>(unique: bool) -> Self {
        Self {
            unique,
            hash: |value| HASHER.hash_one(&value.typed::<T>()[0]),
            are_equal: |a, b| a.typed::<T>()[0] == b.typed::<T>()[0],
            new_value_set: new_value_set::<T>,
        }
    }

    pub(crate) fn find(component: &'static ComponentInfo) -> Option<&'static Self> {
        component.declaration.extra()
    }
}

/// It keeps the values in a `Vec`, which unlike a `HashSet` goes on dropping them after one `Drop` has panicked.
fn new_value_set<T: Component + IndexKey>() -> ValueSet {
    // Each value, with the place of an earlier one that has the same hash.
    let mut values: Vec<(T, Option<usize>)> = Vec::new();
    let mut latest_by_hash: HashMap<u64, usize> = HashMap::default();
    Box::new(move |value| {
        let value = &value.typed::<T>()[0];
        let hash = HASHER.hash_one(value);
        let latest = latest_by_hash.get(&hash).copied();
        if std::iter::successors(latest, |&place| values[place].1).any(|place| values[place].0 == *value) {
            return false;
        }
        values.push((value.clone(), latest));
        latest_by_hash.insert(hash, values.len() - 1);
        true
    })
}

/// A place in a list, plus one, so that an `Option` of it takes no more room.
type Number = NonZeroU32;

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
    group: Option<Number>,
}

impl Groups {
    fn add(&mut self, entity: Entity, Placement { hash, group }: Placement) {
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
    fn remove(&mut self, entity: Entity) -> Option<Number> {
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

pub(crate) struct Index {
    pub(crate) info: &'static ComponentInfo,
    pub(crate) ops: &'static IndexOps,
    pub(crate) groups: Groups,
    /// Where the value that is on its way in belongs.
    arriving: Option<Placement>,
}

impl Index {
    pub(crate) fn new(info: &'static ComponentInfo, ops: &'static IndexOps) -> Self {
        Self { info, ops, groups: Groups::default(), arriving: None }
    }

    /// This runs the user's `Hash` and `Eq`.
    #[inline]
    fn place_of(&self, storage: &Storage, value: ErasedSlice<'_>) -> Placement {
        let hash = (self.ops.hash)(value);
        let has_value = |&group: &Number| {
            let member = self.groups.records[index(group)].lowest;
            storage.value(member, self.info).is_some_and(|its| (self.ops.are_equal)(value, its))
        };
        Placement { hash, group: self.groups.with_hash(hash).find(has_value) }
    }

    /// The entities that have the value.
    #[inline]
    pub(crate) fn group(&self, storage: &Storage, value: ErasedSlice<'_>) -> Group<'_> {
        let Some(group) = self.place_of(storage, value).group else { return Group::default() };
        let GroupRecord { lowest, others, .. } = self.groups.records[index(group)];
        match others.map(|others| &self.groups.sets[index(others)]) {
            Some(others) => Group { lowest: Some(lowest), others: others.iter(), len: others.len() + 1 },
            None => Group { lowest: Some(lowest), others: SortedIter::default(), len: 1 },
        }
    }

    /// Finds the group for a value that is about to arrive.
    #[inline]
    pub(crate) fn prepare(&mut self, storage: &Storage, value: ErasedSlice<'_>) {
        self.arriving = Some(self.place_of(storage, value));
    }

    /// Moves the entity to the group that [`prepare`](Self::prepare) found.
    #[inline]
    pub(crate) fn arrive(&mut self, entity: Entity) {
        let group = self.groups.group_of.get(entity.slot());
        if group.is_none() || self.arriving.is_none_or(|placement| placement.group != group) {
            self.remove(entity);
            self.groups.add(entity, self.arriving.expect("the value has been prepared"));
        }
        self.arriving = None;
    }

    #[inline]
    pub(crate) fn remove(&mut self, entity: Entity) {
        let ended = self.groups.remove(entity);
        if let Some(placement) = &mut self.arriving
            && placement.group == ended
        {
            placement.group = None;
        }
    }

    /// Adds an entity that is in no group, by the value that it has, and tells whether that value is new.
    pub(crate) fn insert(&mut self, storage: &Storage, entity: Entity) -> bool {
        let Some(value) = storage.value(entity, self.info) else { return true };
        let placement = self.place_of(storage, value);
        self.groups.add(entity, placement);
        placement.group.is_none()
    }

    /// Starts again from the values in `storage`, and gives the entities whose value panicked.
    pub(crate) fn rebuild(&mut self, storage: &Storage, panics: &mut Panics) -> Vec<Entity> {
        self.groups = Groups::default();
        storage
            .entities_with(self.info)
            .filter(|&entity| panics.catch(|| self.insert(storage, entity)).is_none())
            .collect()
    }

    /// Describes the first way in which it disagrees with the values.
    pub(super) fn check_invariants(&self, storage: &Storage) -> Result<(), String> {
        let mut grouped = 0;
        for group in self.groups.by_hash.keys().flat_map(|&hash| self.groups.with_hash(hash)) {
            let GroupRecord { hash, lowest, others, .. } = self.groups.records[index(group)];
            let others = others.iter().flat_map(|&others| self.groups.sets[index(others)].iter().copied());
            let members: Vec<_> = [lowest].into_iter().chain(others).collect();
            let is_filed_rightly = |&member: &Entity| {
                let placement = storage.value(member, self.info).map(|value| self.place_of(storage, value));
                placement.is_some_and(|it| (it.hash, it.group) == (hash, Some(group)))
                    && self.groups.group_of.get(member.slot()) == Some(group)
            };
            if !members.is_sorted_by(|a, b| a < b) || !members.iter().all(is_filed_rightly) {
                return Err(format!("the group of entity {lowest} has a wrong member"));
            }
            if self.ops.unique && members.len() > 1 {
                return Err(format!("entity {lowest} shares a unique value"));
            }
            grouped += members.len();
        }
        if grouped == storage.entities_with(self.info).count() {
            Ok(())
        } else {
            Err("an entity is in no group".to_owned())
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
