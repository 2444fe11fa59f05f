//! Exporting a world's entities, and importing others in their place: the world's part of snapshots and saves.
//!
//! An import has two steps. Preparing it clones or checks the new values, which runs user code and can fail, and
//! changes nothing. Committing it swaps them in and cannot fail.

use std::sync::Arc;

use super::parts::entity_observers::EntityObservers;
use super::parts::pending::{Removal, Unswept};
use super::parts::topic::Topic;
use super::parts::watches::Watches;
use super::state::World;
use crate::component::info::ComponentInfo;
use crate::component::resource::{Resource, ResourceInfo};
use crate::derived::copy::DerivedCopy;
use crate::derived::family::tracked::Unannounced;
#[cfg(feature = "serde")]
use crate::entity::allocator::Vacancies;
use crate::error::kinds::Error;
use crate::storage::contents::StorageContents;
use crate::storage::regroup::Regrouping;
use crate::util::buffers::{Buffers, flat, nested};
use crate::util::panics::Panics;

pub(crate) use crate::derived::copy::LinkRecords;
#[cfg(feature = "serde")]
pub(crate) use crate::derived::links::transfer::LinkRecord;
pub(crate) use crate::storage::metadata::Tick;

/// What decides how a world goes on, and cannot be worked out from its values.
#[derive(Default)]
pub(crate) struct Bookkeeping {
    /// Those of a [`WorldImage`] leave out the components whose graphs it has copied.
    pub(crate) links: LinkRecords,
    /// By a family's name, who has entered or left it since the last sync.
    pub(crate) unannounced: Unannounced,
    pub(crate) removals: Vec<Removal>,
    pub(crate) last_update: Tick,
    /// When each tracked resource last changed.
    pub(crate) resource_stamps: Vec<(&'static ResourceInfo, Tick)>,
    /// A save has none.
    pub(crate) entity_observers: EntityObservers,
}

/// A copy of a world's entities, with their lasting components and the bookkeeping.
pub(crate) struct WorldImage {
    contents: StorageContents,
    /// Shared only with an import that is under way.
    derived: Arc<DerivedCopy>,
    pub(crate) bookkeeping: Bookkeeping,
}

impl WorldImage {
    /// That of a new world.
    pub(crate) fn new() -> Self {
        Self { contents: StorageContents::empty(), derived: Arc::default(), bookkeeping: Bookkeeping::default() }
    }

    /// How many entities it has.
    pub(crate) fn len(&self) -> usize {
        self.contents.len()
    }
}

/// Entities that keep every rule, and are ready to take the place of a world's.
pub(crate) struct Import {
    pub(super) contents: StorageContents,
    pub(super) derived: Arc<DerivedCopy>,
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
        // An observer may take a snapshot while a change is half made, when the derived state is not fit to copy.
        let is_settled = self.cascade.observers_running == 0 && self.dead_targets.is_empty();
        if !is_settled || Arc::get_mut(&mut image.derived).is_none() {
            image.derived = Arc::default();
        }
        if is_settled && let Some(copy) = Arc::get_mut(&mut image.derived) {
            self.derived.copy_into(&self.storage, copy);
        }
        self.export_bookkeeping_but(&mut image.bookkeeping, |info| image.derived.has_links_of(info));
    }

    #[cfg(feature = "serde")]
    pub(crate) fn export_bookkeeping(&self, bookkeeping: &mut Bookkeeping) {
        self.export_bookkeeping_but(bookkeeping, |_| false);
    }

    fn export_bookkeeping_but(&self, bookkeeping: &mut Bookkeeping, has_links_of: impl Fn(&ComponentInfo) -> bool) {
        bookkeeping.links =
            self.derived.link_records(&self.storage, |info| !info.is_transient() && !has_links_of(info));
        bookkeeping.unannounced = self.derived.families.unannounced(&self.storage);
        bookkeeping.removals.clone_from(&self.removals);
        bookkeeping.last_update = self.last_update;
        bookkeeping.entity_observers = self.entity_observers.clone();
        bookkeeping.resource_stamps.clear();
        bookkeeping.resource_stamps.extend(self.resources.stamps().filter(|(info, _)| !info.save_options.transient));
    }

    /// Clones the image's entities.
    ///
    /// # Errors
    /// If one would lack a `transient` component that it requires.
    pub(crate) fn prepare_import(&mut self, image: &WorldImage) -> Result<Import, Error> {
        let regrouping = self.storage.plan_restore(&image.contents)?;
        let mut contents = std::mem::take(&mut self.spare);
        contents.copy_from(&image.contents);
        Ok(Import { contents, derived: image.derived.clone(), regrouping, keeps_buffers: true })
    }

    /// Takes the entities of `import` in place of its own, and tells no observer but those of transient handlers.
    /// `import_rest` puts back what the higher layers keep, and must not panic.
    pub(crate) fn commit_import(
        &mut self,
        import: Import,
        bookkeeping: &Bookkeeping,
        import_rest: impl FnOnce(&mut Self, &mut Panics),
    ) -> Panics {
        let Import { mut contents, derived, regrouping, keeps_buffers } = import;
        let (is_regrouped, mut panics) = (regrouping.is_some(), Panics::default());
        self.notify_of_restore(Topic::AnyRemove, &mut panics);
        // The commands that wait are about the entities that are going.
        let mut waiting = std::mem::take(&mut self.cascade.queue);
        self.cancel_commands(&mut waiting, &mut panics);

        let transient_links = self.derived.link_records(&self.storage, |info| info.is_transient() && is_regrouped);
        if self.storage.replace_contents(&mut contents, regrouping, &mut panics) {
            self.watches = Watches::default();
        }
        if keeps_buffers {
            self.spare = contents;
        }
        self.imports += 1;
        self.cascade.is_importing = true;
        self.dead_targets.clear();
        self.unswept = Unswept::default();
        self.cascade.owes_sync = false;
        self.removals.clone_from(&bookkeeping.removals);
        self.last_update = bookkeeping.last_update;
        let ended = std::mem::replace(&mut self.entity_observers, bookkeeping.entity_observers.clone());
        if ended.len() == 0 && self.entity_observers.len() > 0 {
            self.watches.observers_changed();
        }
        panics.catch(|| drop(ended));
        self.watch_every_table();

        self.derived.restore_links(&mut self.storage, &derived, bookkeeping.links.iter().chain(&transient_links));
        let unindexed = self.derived.restore_indexes(&self.storage, &derived, &mut panics);
        self.derived.restore_families(
            &self.storage,
            (!is_regrouped).then_some(&derived),
            &bookkeeping.unannounced,
            &mut panics,
        );
        for (entity, info) in unindexed {
            self.unobserved(|world| world.remove_with_dependents(entity, &[info], &mut panics));
        }

        import_rest(self, &mut panics);
        self.resources.restore_stamps(&bookkeeping.resource_stamps, self.storage.metadata.now());
        self.mend_transient_links(&mut panics);
        self.cascade.is_importing = false;
        self.notify_of_restore(Topic::AnyAdd, &mut panics);
        panics
    }

    /// Empties the links by which transient components and resources name entities that did not come back.
    fn mend_transient_links(&mut self, panics: &mut Panics) {
        for index in 0..self.derived.linking.len() {
            let info = self.derived.linking[index];
            if info.is_transient() {
                self.unobserved(|world| world.mend_links(info, panics));
            }
        }
        self.derived.resource_links.after_import(&mut self.resources, &mut self.storage, panics);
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
    pub(crate) fn vacancies(&self) -> Vacancies {
        self.storage.vacancies()
    }

    /// The present reading of the change clock.
    pub(crate) fn tick(&self) -> Tick {
        self.storage.metadata.now()
    }
}

impl Buffers for WorldImage {
    fn buffer_bytes(&self) -> usize {
        let Bookkeeping { links, unannounced, removals, resource_stamps, .. } = &self.bookkeeping;
        let lists = nested(links, |(_, records)| flat(records))
            + nested(unannounced, |(_, crossings)| flat(crossings))
            + flat(removals)
            + flat(resource_stamps);
        self.contents.buffer_bytes() + size_of::<DerivedCopy>() + self.derived.buffer_bytes() + lists
    }
}
