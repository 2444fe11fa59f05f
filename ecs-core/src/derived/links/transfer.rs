//! A component's links as a flat list, which is how snapshots and saves hold them.

use super::graph::Link;
use super::store::LinkStore;
use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::storage::store::Storage;
use crate::util::panics::Panics;

/// A source, its field, and a target.
pub(crate) type LinkRecord = (Entity, u16, Entity);

fn holders<'a>(storage: &'a Storage, info: &'a ComponentInfo) -> impl Iterator<Item = Entity> {
    let tables = storage.tables().iter().filter(move |table| table.components().any(|own| own == info));
    tables.flat_map(|table| table.entities()).copied()
}

impl LinkStore {
    /// The links as of the last sync. Those of one target are oldest first.
    pub(crate) fn export(&self, storage: &Storage, info: &ComponentInfo) -> Vec<LinkRecord> {
        let is_listed =
            |&(_, field, target): &LinkRecord| self.ops.is_followed(field, None) && storage.locate(target).is_some();
        let own = |source| self.graph.links_of(source).iter().map(move |link| (source, link.field, link.target));
        self.graph
            .listed()
            .filter(is_listed)
            .chain(holders(storage, info).flat_map(own).filter(|link| !is_listed(link)))
            .collect()
    }

    /// Fills an empty graph from `records`, which are distinct. Where a value says otherwise, that counts as a plain write.
    pub(crate) fn import(
        &mut self,
        storage: &mut Storage,
        info: &ComponentInfo,
        records: &[LinkRecord],
        panics: &mut Panics,
    ) {
        let is_held = |source| storage.locate(source).is_some_and(|at| storage.table_has(at.table, info.id()));
        let mut links: Vec<(Entity, Link)> = Vec::with_capacity(records.len());
        for &(source, field, target) in records.iter().filter(|(source, ..)| is_held(*source)) {
            let (followed, alive) = (self.ops.is_followed(field, None), storage.locate(target).is_some());
            links.push((source, self.graph.connect(source, (field, target), followed && alive, alive || !followed)));
        }
        links.sort_unstable_by_key(|(source, link)| (*source, link.named()));
        let mut own = Vec::new();
        for links in links.chunk_by(|a, b| a.0 == b.0) {
            own.clear();
            own.extend(links.iter().map(|(_, link)| *link));
            self.graph.set_links(links[0].0, &own);
        }

        let mut named = Vec::new();
        let is_written = |&source: &Entity| {
            let links = self.graph.links_of(source);
            panics.catch(|| self.ops.read(storage, Some(source), &mut named)).is_none()
                || !links.iter().map(Link::named).eq(named.iter().copied())
                || links.iter().any(|link| !link.announced)
        };
        for source in holders(storage, info).filter(is_written).collect::<Vec<_>>() {
            storage.changes.note_row(info.id(), source);
        }
    }
}
