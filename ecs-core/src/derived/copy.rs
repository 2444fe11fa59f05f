//! Copies of the derived state, so that a restore need not work it out again from the values.
//!
//! Whatever a copy lacks is worked out again: all that is about transient components, and a family that the world of
//! the copy did not have.

use super::family::membership::Membership;
use super::family::tracked::{FamilyId, Unannounced};
use super::groups::Groups;
use super::links::transfer::{LinkRecord, LinksCopy};
use super::state::DerivedState;
use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::storage::store::Storage;
use crate::util::buffers::{Buffers, nested};
use crate::util::panics::Panics;

/// By component, its links. Those of one target are oldest first.
pub(crate) type LinkRecords = Vec<(&'static ComponentInfo, Vec<LinkRecord>)>;

#[derive(Default)]
pub(crate) struct DerivedCopy {
    links: Vec<(&'static ComponentInfo, LinksCopy)>,
    indexes: Vec<(&'static ComponentInfo, Groups)>,
    families: Vec<(FamilyId, Membership)>,
}

/// Makes `copies` have an entry for each of `originals`, in order, and uses the buffers that it has.
fn copy_each<Key, Original, Buffer: Default>(
    copies: &mut Vec<(Key, Buffer)>,
    originals: impl Iterator<Item = (Key, Original)>,
    copy: impl Fn(Original, &mut Buffer),
) {
    let mut count = 0;
    for (key, original) in originals {
        match copies.get_mut(count) {
            Some(entry) => entry.0 = key,
            None => copies.push((key, Buffer::default())),
        }
        copy(original, &mut copies[count].1);
        count += 1;
    }
    copies.truncate(count);
}

impl DerivedCopy {
    pub(crate) fn has_links_of(&self, component: &ComponentInfo) -> bool {
        self.links.iter().any(|(info, _)| *info == component)
    }

    /// A copy that has the indexes of `storage`, and nothing else.
    ///
    /// # Errors
    /// If two entities have the same `unique` value.
    #[cfg(feature = "serde")]
    pub(crate) fn of_indexes(storage: &Storage) -> Result<Self, crate::error::kinds::Error> {
        let mut copy = Self::default();
        for info in storage.tables().iter().flat_map(|table| table.components()) {
            let Some(ops) = super::index::IndexOps::find(info) else { continue };
            if copy.indexes.iter().any(|(done, _)| *done == info) {
                continue;
            }
            let mut index = super::index::Index::new(info, ops);
            for entity in storage.entities_with(info) {
                if !index.insert(storage, entity) && ops.unique {
                    return Err(crate::error::kinds::Error::DuplicateValue { component: info.name(), holder: None });
                }
            }
            copy.indexes.push((info, index.groups));
        }
        Ok(copy)
    }
}

impl DerivedState {
    /// No change may be under way, since the state is then not yet that of the values.
    pub(crate) fn copy_into(&self, storage: &Storage, copy: &mut DerivedCopy) {
        let stores = self.link_stores().filter(|(info, store)| !info.is_transient() && store.can_be_copied());
        copy_each(&mut copy.links, stores, |store, copy| store.copy_into(storage, copy));
        let indexes = self.indexes.iter().filter(|index| !index.info.is_transient());
        copy_each(&mut copy.indexes, indexes.map(|index| (index.info, &index.groups)), |groups, copy| {
            copy.copy_from(groups)
        });
        let families = self.families.iter().map(|family| (family.id, family.membership(storage)));
        copy_each(&mut copy.families, families, |membership, copy| copy.copy_from(membership));
    }

    /// The links of the components that are wanted.
    pub(crate) fn link_records(&self, storage: &Storage, is_wanted: impl Fn(&ComponentInfo) -> bool) -> LinkRecords {
        let stores = self.link_stores().filter(|(info, _)| is_wanted(info));
        stores.map(|(info, store)| (info, store.records(storage))).filter(|(_, links)| !links.is_empty()).collect()
    }

    /// Follows new contents of `storage`. Links that the copy lacks come from `records`.
    pub(crate) fn restore_links<'a>(
        &mut self,
        storage: &mut Storage,
        copy: &DerivedCopy,
        records: impl Iterator<Item = &'a (&'static ComponentInfo, Vec<LinkRecord>)> + Clone,
    ) {
        for store in self.links.iter_mut() {
            if let Some((_, copy)) = copy.links.iter().find(|(info, _)| *info == store.info) {
                store.restore(storage, copy);
            } else {
                let records = records.clone().find(|(info, _)| *info == store.info);
                store.rebuild(storage, records.map_or(&[], |(_, records)| records));
            }
        }
    }

    /// Follows new contents of `storage`, and gives the values that could not be indexed because they panicked.
    pub(crate) fn restore_indexes(
        &mut self,
        storage: &Storage,
        copy: &DerivedCopy,
        panics: &mut Panics,
    ) -> Vec<(Entity, &'static ComponentInfo)> {
        let mut unindexed = Vec::new();
        for index in self.indexes.iter_mut() {
            let info = index.info;
            match copy.indexes.iter().find(|(its, _)| *its == info) {
                Some((_, groups)) => index.groups.copy_from(groups),
                None => unindexed.extend(index.rebuild(storage, panics).into_iter().map(|entity| (entity, info))),
            }
        }
        unindexed
    }

    /// Follows new contents of `storage`. The copies are by row, so they serve only if the rows are as they were.
    pub(crate) fn restore_families(
        &mut self,
        storage: &Storage,
        copy: Option<&DerivedCopy>,
        unannounced: &Unannounced,
        panics: &mut Panics,
    ) {
        self.families.restore(storage, copy.map_or(&[], |copy| &copy.families), unannounced, panics);
    }
}

impl Buffers for DerivedCopy {
    fn buffer_bytes(&self) -> usize {
        nested(&self.links, |(_, links)| links.buffer_bytes())
            + nested(&self.indexes, |(_, groups)| groups.buffer_bytes())
            + nested(&self.families, |(_, members)| members.buffer_bytes())
    }
}
