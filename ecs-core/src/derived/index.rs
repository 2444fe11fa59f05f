//! Finds entities by the value of a component.
//!
//! Each distinct value has a numbered group. The user's `Hash`, `Eq` and `Clone` run only to find or
//! drop a group, never between a change to an entity and its place in one.

use std::collections::{BTreeSet, btree_set};
use std::hash::Hash;
use std::iter::{Chain, Copied, FusedIterator};
use std::option;
use std::sync::Arc;

use foldhash::HashMap;

use crate::component::info::{Component, ComponentInfo};
use crate::entity::id::Entity;
use crate::storage::rows::Rows;
use crate::storage::store::Storage;
use crate::util::erased::ErasedSlice;
use crate::util::grow::get_or_grow;
use crate::util::paged::PagedVec;
use crate::util::panics::Panics;

/// How to index one component type.
pub struct IndexOps {
    pub(crate) unique: bool,
    new_values: fn() -> Box<dyn IndexedValues>,
}

/// What an index needs of its component.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is found by value, so it needs `#[derive(Clone, PartialEq, Eq, Hash)]`",
    label = "lacks one of these"
)]
pub trait IndexKey: Clone + Eq + Hash {}

#[diagnostic::do_not_recommend]
impl<T: Clone + Eq + Hash> IndexKey for T {}

impl IndexOps {
    /// Those of `T`.
    pub fn of<T: Component + IndexKey>(unique: bool) -> Self {
        Self { unique, new_values: || Box::new(ValuesOf::<T> { groups: HashMap::default(), values: Vec::new() }) }
    }

    pub(crate) fn find(component: &'static ComponentInfo) -> Option<&'static Self> {
        component.declaration.extra()
    }
}

/// The part of an index that knows the type.
trait IndexedValues: Send + Sync {
    fn group_of(&self, value: ErasedSlice<'_>) -> Option<usize>;
    /// The value's group. A new value gets the group `unused`.
    fn intern(&mut self, value: ErasedSlice<'_>, unused: usize) -> usize;
    fn release(&mut self, group: usize);
}

struct ValuesOf<T> {
    groups: HashMap<Arc<T>, usize>,
    values: Vec<Option<Arc<T>>>,
}

impl<T: Component + IndexKey> IndexedValues for ValuesOf<T> {
    fn group_of(&self, value: ErasedSlice<'_>) -> Option<usize> {
        self.groups.get(&value.typed::<T>()[0]).copied()
    }

    fn intern(&mut self, value: ErasedSlice<'_>, unused: usize) -> usize {
        self.group_of(value).unwrap_or_else(|| {
            let value = Arc::new(value.typed::<T>()[0].clone());
            self.groups.insert(value.clone(), unused);
            *get_or_grow(&mut self.values, unused) = Some(value);
            unused
        })
    }

    fn release(&mut self, group: usize) {
        // A value that is not equal to itself cannot be looked up.
        if let Some(value) = self.values[group].clone()
            && self.groups.remove(&value).is_none()
        {
            self.groups.retain(|_, its| *its != group);
        }
        self.values[group] = None;
    }
}

/// The entities with one value. Most groups have one, which then needs no allocation.
#[derive(Default)]
struct Members {
    lowest: Option<Entity>,
    others: BTreeSet<Entity>,
}

pub(crate) struct Index {
    pub(crate) info: &'static ComponentInfo,
    pub(crate) unique: bool,
    values: Box<dyn IndexedValues>,
    groups: Vec<Members>,
    unused: Vec<usize>,
    group_of: PagedVec<Option<u32>>,
    /// The group that `prepare` found.
    prepared: Option<usize>,
}

impl Index {
    pub(crate) fn new(info: &'static ComponentInfo, ops: &IndexOps) -> Self {
        let values = (ops.new_values)();
        Self {
            info,
            unique: ops.unique,
            values,
            groups: Vec::new(),
            unused: Vec::new(),
            group_of: PagedVec::default(),
            prepared: None,
        }
    }

    pub(crate) fn group(&self, value: ErasedSlice<'_>) -> Group<'_> {
        self.values.group_of(value).map_or_else(Group::default, |group| {
            let Members { lowest, others } = &self.groups[group];
            Group(lowest.iter().chain(others).copied())
        })
    }

    /// Finds the group for the entity's value, or for the staged one, and tells whether it is new.
    pub(crate) fn prepare(&mut self, storage: &Storage, entity: Option<Entity>) -> bool {
        self.prepare_value(
            entity.map_or_else(|| storage.staged(self.info.id()), |entity| storage.value(entity, self.info)),
        )
    }

    pub(crate) fn prepare_value(&mut self, value: Option<ErasedSlice<'_>>) -> bool {
        let unused = self.unused.last().copied().unwrap_or(self.groups.len());
        self.prepared = value.map(|value| self.values.intern(value, unused));
        let is_new = self.prepared == Some(unused);
        if is_new && self.unused.pop().is_none() {
            self.groups.push(Members::default());
        }
        is_new
    }

    /// Whether `prepare` found a value, and who has it already.
    pub(crate) fn holder(&self) -> Option<Option<Entity>> {
        self.prepared.map(|group| self.groups[group].lowest)
    }

    /// Puts the entity in the prepared group, or with none prepared, in no group.
    pub(crate) fn place(&mut self, entity: Entity, panics: &mut Panics) {
        let new = self.prepared.take();
        let old = std::mem::replace(self.group_of.entry(entity.slot()), new.map(|group| group as u32));
        let old = old.map(|group| group as usize);
        if let Some(members) = old.map(|group| &mut self.groups[group])
            && !members.others.remove(&entity)
        {
            members.lowest = members.others.pop_first();
        }
        if let Some(members) = new.map(|group| &mut self.groups[group]) {
            let lowest = members.lowest.map_or(entity, |lowest| lowest.min(entity));
            members.others.extend(members.lowest.replace(lowest).map(|other| other.max(entity)));
        }
        self.release_if_empty(old, panics);
    }

    /// An index for each indexed component in `tables`. It runs user code, so it comes before they enter a world.
    pub(crate) fn all_of<'a>(tables: impl Iterator<Item = &'a Rows> + Clone) -> Vec<Self> {
        let (mut indexes, mut panics) = (Vec::<Self>::new(), Panics::default());
        for info in tables.clone().flat_map(Rows::components) {
            if let Some(ops) = IndexOps::find(info).filter(|_| indexes.iter().all(|index| index.info != info)) {
                indexes.push(Self::new(info, ops));
            }
        }
        indexes.iter_mut().for_each(|index| _ = index.fill(tables.clone(), &mut panics));
        panics.resume();
        indexes
    }

    /// Starts again from the values in `storage`, of which one of `ready` may have most.
    /// Gives the entities whose value panicked.
    pub(crate) fn rebuild(&mut self, storage: &Storage, ready: &mut Vec<Self>, panics: &mut Panics) -> Vec<Entity> {
        let info = self.info;
        let new = match ready.iter().position(|index| index.info == info) {
            Some(place) => ready.swap_remove(place),
            None => Self::new(info, IndexOps::find(info).expect("it has an index")),
        };
        let old = std::mem::replace(self, new);
        panics.catch(|| drop(old));
        self.fill(storage.tables().iter().map(|table| &**table), panics)
    }

    /// Places the entities that have a value and no group, and gives those whose value panicked.
    fn fill<'a>(&mut self, tables: impl Iterator<Item = &'a Rows>, panics: &mut Panics) -> Vec<Entity> {
        let (info, mut failed) = (self.info, Vec::new());
        for table in tables {
            for (_, values) in table.columns().filter(|(its, _)| *its == info) {
                for (row, &entity) in table.entities().iter().enumerate() {
                    if self.group_of.entry(entity.slot()).is_none() {
                        let prepared = panics.catch(|| self.prepare_value(Some(values.row(row))));
                        failed.extend(prepared.is_none().then_some(entity));
                        self.place(entity, panics);
                    }
                }
            }
        }
        failed
    }

    /// Forgets what was prepared.
    pub(crate) fn cancel(&mut self, panics: &mut Panics) {
        let prepared = self.prepared.take();
        self.release_if_empty(prepared, panics);
    }

    fn release_if_empty(&mut self, group: Option<usize>, panics: &mut Panics) {
        // After a panic the value may still lead to the group, which is then not used for another.
        if let Some(group) = group.filter(|&group| self.groups[group].lowest.is_none())
            && panics.catch(|| self.values.release(group)).is_some()
        {
            self.unused.push(group);
        }
    }
}

/// The entities that have one value, in order. See [`World::lookup`](crate::World::lookup).
#[derive(Clone, Debug)]
#[must_use]
pub struct Group<'w>(Copied<Chain<option::Iter<'w, Entity>, btree_set::Iter<'w, Entity>>>);

impl Default for Group<'_> {
    fn default() -> Self {
        Self(None.iter().chain(btree_set::Iter::default()).copied())
    }
}

impl Iterator for Group<'_> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Group<'_> {}
impl FusedIterator for Group<'_> {}
