//! Finds entities by the value of a component.
//!
//! To compare a value with a group's, the index reads that of the group's first member. The user's `Hash` and `Eq` run
//! only to find a group, before anything changes.

use std::hash::{BuildHasher, Hash};
use std::sync::LazyLock;

use foldhash::HashMap;

use super::groups::{Group, Groups, Placement};
use crate::component::info::{Component, ComponentInfo};
use crate::entity::id::Entity;
use crate::storage::store::Storage;
use crate::util::erased::{Cloner, ErasedSlice};
use crate::util::panics::Panics;

/// How to index one component type.
pub struct IndexOps {
    pub(crate) unique: bool,
    hash: fn(ErasedSlice<'_>) -> u64,
    are_equal: fn(ErasedSlice<'_>, ErasedSlice<'_>) -> bool,
    pub(super) new_value_set: fn() -> ValueSet,
    pub(crate) cloner: Cloner,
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
            cloner: Cloner::of::<T>(),
        }
    }

    pub(crate) fn find(component: &'static ComponentInfo) -> Option<&'static Self> {
        component.declaration.extra()
    }

    /// [`find`](Self::find) for a component that is `unique`.
    pub(crate) fn find_unique(component: &'static ComponentInfo) -> Option<&'static Self> {
        Self::find(component).filter(|ops| ops.unique)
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
        let has_value = |member| storage.value(member, self.info).is_some_and(|its| (self.ops.are_equal)(value, its));
        self.groups.place((self.ops.hash)(value), has_value)
    }

    /// The entities that have the value.
    #[inline]
    pub(crate) fn group(&self, storage: &Storage, value: ErasedSlice<'_>) -> Group<'_> {
        self.place_of(storage, value).group.map_or_else(Group::default, |group| self.groups.members(group))
    }

    /// Finds the group for a value that is about to arrive.
    #[inline]
    pub(crate) fn prepare(&mut self, storage: &Storage, value: ErasedSlice<'_>) {
        self.arriving = Some(self.place_of(storage, value));
    }

    /// Moves the entity to the group that [`prepare`](Self::prepare) found.
    #[inline]
    pub(crate) fn arrive(&mut self, entity: Entity) {
        let group = self.groups.group_of(entity);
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
        for group in self.groups.iter() {
            let members: Vec<_> = self.groups.members(group).collect();
            let lowest = members[0];
            let is_filed_rightly = |&member: &Entity| {
                let by_value = storage.value(member, self.info).and_then(|value| self.place_of(storage, value).group);
                by_value == Some(group) && self.groups.group_of(member) == Some(group)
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
