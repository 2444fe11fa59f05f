//! The state that is derived from component values: links, indexes and families.

use super::by_component::ByComponent;
use super::family::tracked::Families;
use super::index::{Index, IndexOps};
use super::links::ops::LinkOps;
use super::links::resources::ResourceLinks;
use super::links::store::LinkStore;
use super::value_rules::has_acyclic_link;
use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::storage::store::Storage;

#[derive(Default)]
pub(crate) struct DerivedState {
    pub(crate) links: ByComponent<LinkStore>,
    /// The types in `links`, in their stable order.
    pub(crate) linking: Vec<&'static ComponentInfo>,
    pub(crate) resource_links: ResourceLinks,
    pub(crate) indexes: ByComponent<Index>,
    pub(crate) families: Families,
}

impl DerivedState {
    /// Sets up what a component type needs, before any entity has it. Tells whether it needs any.
    pub(crate) fn provide_for(&mut self, info: &'static ComponentInfo, storage: &mut Storage) -> bool {
        let (links, index) = (LinkOps::find(info), IndexOps::find(info));
        if let Some(ops) = links {
            self.links.ensure(info.id(), || {
                self.linking.insert(self.linking.partition_point(|other| other.stable_order(info).is_le()), info);
                LinkStore::new(info, ops, storage)
            });
        }
        if let Some(ops) = index {
            self.indexes.ensure(info.id(), || Index::new(info, ops));
        }
        links.is_some() || index.is_some()
    }

    /// For a type in `linking`.
    #[inline(always)]
    pub(crate) fn link_store(&mut self, info: &ComponentInfo) -> &mut LinkStore {
        self.links.get_mut(info.id()).expect("the type has links")
    }

    /// The links of each type that has any, in the types' stable order.
    pub(crate) fn link_stores(&self) -> impl Iterator<Item = (&'static ComponentInfo, &LinkStore)> {
        self.linking.iter().filter_map(|&info| Some((info, self.links.get(info.id())?)))
    }

    /// Starts to load what the death of `target` will need.
    #[inline]
    pub(crate) fn prefetch_sources(&self, target: Entity) {
        self.linking
            .iter()
            .filter_map(|info| self.links.get(info.id()))
            .for_each(|store| store.graph.incoming().prefetch(target));
    }

    pub(crate) fn shrink_to_fit(&mut self, storage: &mut Storage) {
        self.links.iter_mut().for_each(|store| store.shrink_to_fit(storage));
        self.resource_links.shrink_to_fit();
        self.indexes.iter_mut().for_each(|index| index.groups.shrink_to_fit());
        self.families.shrink_to_fit();
    }

    /// Describes the first way in which it disagrees with the values.
    pub(crate) fn check_invariants(&self, storage: &Storage) -> Result<(), String> {
        for (info, store) in self.link_stores() {
            store.check_invariants(storage).map_err(|flaw| format!("the links of `{info:?}`: {flaw}"))?;
        }
        for index in self.indexes.iter() {
            index.check_invariants(storage).map_err(|flaw| format!("the index of `{:?}`: {flaw}", index.info))?;
        }
        for family in self.families.iter() {
            family.check_invariants(storage).map_err(|flaw| format!("the family `{}`: {flaw}", family.name.current))?;
        }
        Ok(())
    }

    /// Whether anything could be naming an entity.
    #[inline]
    pub(crate) fn has_links(&self) -> bool {
        !self.linking.is_empty() || !self.resource_links.is_empty()
    }
}

impl DerivedState {
    /// Checks that a staged value may go to `entity`: that it is not another's `unique` value, and closes no loop. Also
    /// finds its place in its index. This runs the user's `Hash`, `Eq` and `EntityLinks`.
    #[inline(always)]
    pub(crate) fn check_staged(
        &mut self,
        info: &'static ComponentInfo,
        entity: Entity,
        storage: &Storage,
    ) -> Result<(), Error> {
        if let Some(index) = self.indexes.get_mut(info.id()) {
            let value = storage.staged(info.id()).expect("an arriving value is staged");
            if index.ops.unique
                && let holder @ Some(_) = index.group(storage, value).find(|&other| other != entity)
            {
                return Err(Error::DuplicateValue { component: info.name(), holder });
            }
            index.prepare(storage, value);
        }
        if has_acyclic_link(info)
            && let Some(store) = self.links.get_mut(info.id())
            && let Some(target) = store.find_loop(storage, entity, storage.staged(info.id()).as_ref())
        {
            return Err(Error::LinkCycle { entity, target, component: info.name() });
        }
        Ok(())
    }
}
