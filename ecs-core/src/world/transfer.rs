//! Exporting a world's entities, and importing others in their place: the world's part of snapshots and saves.
//!
//! An import has two steps. Preparing it clones or checks the new values, which runs user code and can fail, and
//! changes nothing. Committing it swaps them in and cannot fail.

use super::parts::pending::Removal;
use super::parts::topic::Topic;
use super::parts::watches::Watches;
use super::state::World;
use crate::component::info::ComponentInfo;
use crate::component::resource::{Resource, ResourceInfo};
use crate::derived::index::Index;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::storage::contents::StorageContents;
use crate::storage::regroup::Regrouping;
use crate::util::panics::Panics;

pub(crate) use crate::derived::links::transfer::LinkRecord;
pub(crate) use crate::storage::metadata::Tick;

/// By component, its links. Those of one target are oldest first.
pub(crate) type LinkRecords = Vec<(&'static ComponentInfo, Vec<LinkRecord>)>;

/// What decides how a world goes on, and cannot be worked out from its values.
#[derive(Default)]
pub(crate) struct Bookkeeping {
    pub(crate) links: LinkRecords,
    /// By a family's name, who has entered or left it since the last sync.
    pub(crate) unannounced: Vec<(String, Vec<Entity>)>,
    pub(crate) removals: Vec<Removal>,
    pub(crate) last_update: Tick,
}

/// A copy of a world's entities, with their lasting components and the bookkeeping.
pub(crate) struct WorldImage {
    contents: StorageContents,
    pub(crate) bookkeeping: Bookkeeping,
}

impl WorldImage {
    /// That of a new world.
    pub(crate) fn new() -> Self {
        Self { contents: StorageContents::empty(), bookkeeping: Bookkeeping::default() }
    }

    /// How many entities it has.
    pub(crate) fn len(&self) -> usize {
        self.contents.len()
    }
}

/// Entities that keep every rule, and are ready to take the place of a world's.
pub(crate) struct Import {
    pub(super) contents: StorageContents,
    pub(super) regrouping: Option<Regrouping>,
    /// Whether the world keeps the old buffers, for the next import.
    pub(super) keeps_buffers: bool,
}

impl World {
    /// Checks that [`export`](Self::export) can clone every component.
    pub(crate) fn check_exportable(&self) -> Result<(), Error> {
        self.storage.check_copyable()
    }

    /// Fills `image`, in its own buffers. After a panic it must be filled again before it is used.
    pub(crate) fn export(&self, image: &mut WorldImage) {
        self.storage.copy_into(&mut image.contents);
        self.export_bookkeeping(&mut image.bookkeeping);
    }

    pub(crate) fn export_bookkeeping(&self, bookkeeping: &mut Bookkeeping) {
        bookkeeping.links = self.link_records(|info| !info.is_transient());
        bookkeeping.unannounced = self.derived.families.unannounced(&self.storage).collect();
        bookkeeping.removals.clone_from(&self.removals);
        bookkeeping.last_update = self.last_update;
    }

    fn link_records(&self, is_wanted: impl Fn(&ComponentInfo) -> bool) -> LinkRecords {
        let stores = self.derived.link_stores().filter(|(info, _)| is_wanted(info));
        stores
            .map(|(info, store)| (info, store.export(&self.storage, info)))
            .filter(|(_, links)| !links.is_empty())
            .collect()
    }

    /// Clones the image's entities.
    ///
    /// # Errors
    /// If one would lack a `transient` component that it requires.
    pub(crate) fn prepare_import(&mut self, image: &WorldImage) -> Result<Import, Error> {
        let regrouping = self.storage.plan_restore(&image.contents)?;
        let mut contents = std::mem::take(&mut self.spare);
        contents.copy_from(&image.contents);
        Ok(Import { contents, regrouping, keeps_buffers: true })
    }

    /// Takes the entities of `import` in place of its own, and tells no observer but those of transient handlers.
    /// `import_rest` puts back what the higher layers keep, and must not panic.
    pub(crate) fn commit_import(
        &mut self,
        import: Import,
        bookkeeping: &Bookkeeping,
        import_rest: impl FnOnce(&mut Self, &mut Panics),
    ) -> Panics {
        let Import { mut contents, regrouping, keeps_buffers } = import;
        let (indexes, mut panics) = (Index::all_of(contents.tables()), Panics::default());
        self.notify_of_restore(Topic::AnyRemove, &mut panics);
        // The commands that wait are about the entities that are going.
        let mut waiting = std::mem::take(&mut self.cascade.queue);
        self.cancel_commands(&mut waiting, &mut panics);

        let transient_links = self.link_records(|info| info.is_transient() && regrouping.is_some());
        if self.storage.replace_contents(&mut contents, regrouping, &mut panics) {
            self.watches = Watches::default();
        }
        if keeps_buffers {
            self.spare = contents;
        }
        self.imports += 1;
        self.dead_targets.clear();
        self.removals.clone_from(&bookkeeping.removals);
        self.last_update = bookkeeping.last_update;
        self.watch_every_table();
        self.rebuild_derived(bookkeeping, &transient_links, indexes, &mut panics);

        import_rest(self, &mut panics);
        self.mend_transient_links(&mut panics);
        self.notify_of_restore(Topic::AnyAdd, &mut panics);
        panics
    }

    fn rebuild_derived(
        &mut self,
        bookkeeping: &Bookkeeping,
        transient_links: &LinkRecords,
        mut indexes: Vec<Index>,
        panics: &mut Panics,
    ) {
        let (storage, derived) = (&mut self.storage, &mut self.derived);
        for &info in &derived.linking {
            let records = bookkeeping.links.iter().chain(transient_links).find(|(its, _)| *its == info);
            if let Some(store) = derived.links.get_mut(info.id()) {
                store.clear();
                store.import(storage, info, records.map_or(&[], |(_, records)| records), panics);
            }
        }
        let mut unindexed = Vec::new();
        for index in derived.indexes.iter_mut() {
            unindexed
                .extend(index.rebuild(storage, &mut indexes, panics).into_iter().map(|entity| (entity, index.info)));
        }
        derived.families.rebuild(storage, &bookkeeping.unannounced, panics);
        // Their `Hash` has panicked. Only a transient component or a default is indexed this late.
        for (entity, info) in unindexed {
            self.unobserved(|world| world.remove_with_dependents(entity, &[info], panics));
        }
    }

    /// Empties the links by which transient components and resources name entities that did not come back.
    fn mend_transient_links(&mut self, panics: &mut Panics) {
        for index in 0..self.derived.linking.len() {
            let info = self.derived.linking[index];
            if info.is_transient() {
                self.unobserved(|world| world.mend_links(info, panics));
            }
        }
        self.derived.resource_links.after_swap(&mut self.resources, &mut self.storage, panics);
    }

    /// Drops the resources that do not stay, as part of an import.
    pub(crate) fn retain_resources(&mut self, stays: impl Fn(&ResourceInfo) -> bool, panics: &mut Panics) {
        self.resources.retain(stays, panics);
    }

    /// Adds a resource as part of an import, and gives the one that it replaces. Unlike `insert_resource`, it leaves
    /// links to the dead for the next sync, as they were in the original.
    pub(crate) fn import_resource<R: Resource>(&mut self, resource: R) -> Option<R> {
        if !R::LINKS.is_empty() {
            self.derived.resource_links.holder::<R>();
        }
        self.resources.insert(resource)
    }
}

#[cfg(feature = "serde")]
impl World {
    /// How many slots there are, and the free list, once the pending entities have been given up.
    pub(crate) fn vacancies(&self) -> (u32, Vec<Entity>) {
        self.storage.vacancies()
    }

    /// The present reading of the change clock.
    pub(crate) fn tick(&self) -> Tick {
        self.storage.metadata.now()
    }

    /// The removals that wait for the next `update`.
    pub(crate) fn pending_removals(&self) -> &[Removal] {
        &self.removals
    }
}
