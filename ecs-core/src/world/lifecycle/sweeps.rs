//! Dropping dead links from the values that hold them.
//!
//! Dropping one from a list means reading the list whole. So that is put off while no user code can look, and one
//! *sweep* then drops all that have died meanwhile.

use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::storage::store::Storage;
use crate::util::panics::Panics;
use crate::world::state::World;

impl World {
    /// Leaves a collection's dead links for a sweep, and tells whether it could. An index must see a value change at
    /// once.
    pub(super) fn postpone_emptying(&mut self, info: &'static ComponentInfo, source: Entity, field: u16) -> bool {
        let Some(cut) = self.derived.link_store(info).cut_count(source, field) else { return false };
        if self.derived.indexes.get(info.id()).is_some() {
            return false;
        }
        if cut == 1 {
            self.unswept.fields.push((info, source, field));
            self.unswept.is_filtered_on |= self.storage.changes.is_filtered_on(info.id());
        }
        true
    }

    /// Whether a collection or a resource still names the dead.
    #[inline(always)]
    pub(super) fn has_unswept(&self) -> bool {
        !self.unswept.fields.is_empty() || self.derived.resource_links.has_postponed()
    }

    /// Drops the dead links that have been left in collections and resources. It changes no structure.
    #[inline(always)]
    pub(super) fn sweep(&mut self, panics: &mut Panics) {
        if self.has_unswept() {
            self.sweep_now(panics);
        }
    }

    /// [`sweep`](Self::sweep), if a family's filter could tell the difference.
    #[inline(always)]
    pub(super) fn sweep_for_filters(&mut self, panics: &mut Panics) {
        if self.unswept.is_filtered_on {
            self.sweep_now(panics);
        }
    }

    fn sweep_now(&mut self, panics: &mut Panics) {
        self.unswept.is_filtered_on = false;
        for index in 0..self.unswept.fields.len() {
            let (info, source, field) = self.unswept.fields[index];
            if self.is_alive(source) {
                self.sweep_field(info, source, field, panics);
            }
        }
        self.unswept.fields.clear();
        self.derived.resource_links.sweep_postponed(&mut self.resources, &mut self.storage, panics);
    }

    /// Sweeps only the collections of one living entity, whose values are about to be dropped or moved. A sweep of all
    /// would read a long list again for each entity.
    #[inline(always)]
    pub(super) fn sweep_source(&mut self, source: Entity, panics: &mut Panics) {
        if !self.unswept.fields.is_empty() {
            self.sweep_each_field(source, panics);
        }
    }

    fn sweep_each_field(&mut self, source: Entity, panics: &mut Panics) {
        for index in 0..self.derived.linking.len() {
            let info = self.derived.linking[index];
            for field in self.derived.link_store(info).ops.followed() {
                if info.declaration.links[usize::from(field)].is_sequence()
                    && self.derived.link_store(info).cut_count(source, field).is_some_and(|cut| cut > 0)
                {
                    self.sweep_field(info, source, field, panics);
                }
            }
        }
    }

    fn sweep_field(&mut self, info: &'static ComponentInfo, source: Entity, field: u16, panics: &mut Panics) {
        let store = self.derived.link_store(info);
        if panics.catch(|| store.sweep(&mut self.storage, source, field)) != Some(true) {
            self.unswept.failed.push((info, source));
            self.cascade.owes_sync = true;
            self.storage.changes.request_sync();
        }
    }

    /// Drops links from their field, and tells whether that could be done. `targets` are in order.
    #[inline(always)]
    pub(super) fn empty_links(
        &mut self,
        info: &ComponentInfo,
        source: Entity,
        field: u16,
        targets: &[Entity],
        panics: &mut Panics,
    ) -> bool {
        let (storage, store) = (&mut self.storage, self.derived.links.get_mut(info.id()).expect("the type has links"));
        let mut empty = |storage: &mut Storage| {
            panics.catch(|| store.ops.drop_links(storage, source, field, targets)) == Some(true)
        };
        match self.derived.indexes.get_mut(info.id()) {
            None => empty(storage),
            // Emptying a unique value could make it another entity's.
            Some(index) if index.ops.unique => false,
            Some(index) => {
                index.remove(source);
                let is_emptied = empty(storage);
                panics.catch(|| index.insert(storage, source)).is_some() && is_emptied
            }
        }
    }
}
