//! Copies of a world in memory.
//!
//! `restore` clones the snapshot into spare buffers and then swaps those in, so a `Clone` that panics changes nothing.

use std::fmt;

use super::resources::{PersistentResource, ResourceRegistration, persistent_resources};
use crate::component::name_table::NamedType;
use crate::error::kinds::{Error, MissingTraits};
use crate::system::event::backlog::Backlog;
use crate::system::event::definition::Event;
use crate::system::event::queue::EventQueue;
use crate::system::progress::copy::{Progress, RecordCopy};
use crate::system::update::StateChanges;
use crate::util::buffers::{Buffers, flat, nested};
use crate::util::erased::ErasedVec;
use crate::util::panics::Panics;
use crate::world::state::World;
use crate::world::transfer::WorldImage;

/// [`World::restore`] or a load has replaced the world's contents. No other event tells of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OnRestore {}

impl Event for OnRestore {
    const IS_BUILT_IN: bool = true;
}

/// A world as it was at one moment, from [`World::snapshot`]. A new one is of an empty world.
///
/// ```
/// # use ecs_core::prelude::*;
/// #[derive(Component, Clone)]
/// struct Health(u32);
///
/// let mut world = World::new();
/// let hero = world.spawn(Health(10));
/// let before = world.snapshot()?;
///
/// world.despawn(hero)?;
/// world.restore(&before)?;
/// assert_eq!(world.get::<Health>(hero).unwrap().0, 10);
/// # Ok::<(), Error>(())
/// ```
pub struct Snapshot {
    image: WorldImage,
    resources_and_events: ResourcesAndEvents,
    progress: Progress,
    /// `false` from when filling it has panicked until it is filled again.
    is_complete: bool,
}

/// The resources and events of a snapshot. Importing moves them into the world, so a restore imports a clone.
/// The world keeps that clone's buffers as an attachment, for the next restore.
#[derive(Default)]
pub(super) struct ResourcesAndEvents {
    resources: Vec<StoredResource>,
    events: Backlog,
}

/// A resource or a next state outside any world. `value` holds one value.
pub(super) struct StoredResource {
    pub(super) registration: &'static ResourceRegistration,
    pub(super) is_next_state: bool,
    pub(super) value: ErasedVec,
}

impl ResourcesAndEvents {
    #[cfg(feature = "serde")]
    pub(super) fn new(resources: Vec<StoredResource>, events: Backlog) -> Self {
        Self { resources, events }
    }

    /// Moves its resources, next states and events into the world, in place of those that are not transient.
    pub(super) fn import_into(&mut self, world: &mut World, panics: &mut Panics) {
        world.attachment_mut::<EventQueue>().import(&mut self.events, panics);

        let is_stored = |number| {
            self.resources.iter().any(|stored| !stored.is_next_state && stored.registration.number() == number)
        };
        world.retain_resources(|info| info.save_options.transient || is_stored(info.index()), panics);
        let StateChanges(changes) = world.attachment_mut();
        for change in changes.extract_if(.., |change| !change.info.save_options.transient) {
            panics.catch(|| drop(change));
        }
        for stored in &mut self.resources {
            let put = if stored.is_next_state { stored.registration.put_next } else { Some(stored.registration.put) };
            if let Some(put) = put {
                put(world, &mut stored.value);
            }
            // Drops the value that it has replaced.
            panics.catch(|| stored.value.clear());
        }
    }

    /// Replaces its resources with clones of `resources`, in its own buffers. Each must be `Clone`.
    fn copy_resources<'a>(&mut self, resources: impl Iterator<Item = PersistentResource<'a>>) {
        let mut count = 0;
        for PersistentResource { registration, is_next_state, value } in resources {
            if count == self.resources.len() {
                self.resources.push(StoredResource { registration, is_next_state, value: ErasedVec::default() });
            }
            let stored = &mut self.resources[count];
            stored.registration = registration;
            stored.is_next_state = is_next_state;
            stored.value.clear();
            let clone_to_vec = registration.traits.clone_to_vec.expect("the caller has checked that it is `Clone`");
            clone_to_vec(value, &mut stored.value);
            count += 1;
        }
        self.resources.truncate(count);
    }
}

impl Snapshot {
    /// A snapshot of an empty world, for [`World::snapshot_into`] to fill.
    pub fn new() -> Self {
        Self {
            image: WorldImage::new(),
            resources_and_events: ResourcesAndEvents::default(),
            progress: Progress::default(),
            is_complete: true,
        }
    }

    /// How many entities it has.
    pub fn len(&self) -> usize {
        self.image.len()
    }

    /// About how much memory it holds, with its links, indexes and families, but without what the values of components,
    /// resources and events own on the heap. For keeping a history within a budget.
    pub fn bytes(&self) -> usize {
        let values = |values: &ErasedVec| size_of::<Vec<u8>>() + values.slice().len() * values.slice().stride();
        let ResourcesAndEvents { resources, events } = &self.resources_and_events;
        let marks = |records| nested(records, |record: &RecordCopy| flat(&record.numbers));
        size_of::<Self>()
            + self.image.buffer_bytes()
            + nested(resources, |stored| values(&stored.value))
            + nested(&events.by_type, |(_, stored)| values(&stored.events))
            + flat(&events.runs)
            + marks(&self.progress.schedules)
            + marks(&self.progress.functions)
    }

    /// Whether it has no entities.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl Default for Snapshot {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("entities", &self.len()).finish_non_exhaustive()
    }
}

impl World {
    /// Clones all that decides how the world goes on, but for `transient` types and systems' `Local`s.
    ///
    /// # Errors
    /// If a component, a resource or an unread event is not `Clone`, or is generic and not registered.
    pub fn snapshot(&self) -> Result<Snapshot, Error> {
        let mut snapshot = Snapshot::new();
        self.snapshot_into(&mut snapshot).map(|()| snapshot)
    }

    /// [`snapshot`](Self::snapshot) into the buffers of an earlier one. For plain data it allocates
    /// nothing once they are large enough.
    ///
    /// # Errors
    /// As `snapshot`, and the earlier one stays as it was.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) -> Result<(), Error> {
        self.check_exportable()?;
        let no_events = EventQueue::default();
        let events = self.attachment().unwrap_or(&no_events);
        events.check_copyable()?;
        for resource in persistent_resources(self) {
            let registration = resource?.registration;
            if registration.traits.clone_to_vec.is_none() {
                return Err(Error::missing_traits(registration.name(), MissingTraits::CLONE));
            }
        }
        snapshot.is_complete = false;
        self.export(&mut snapshot.image);
        snapshot.resources_and_events.copy_resources(persistent_resources(self).flatten());
        events.export(&mut snapshot.resources_and_events.events);
        snapshot.progress.export_from(self);
        snapshot.is_complete = true;
        Ok(())
    }

    /// Goes back to a snapshot, of this world or another, and then goes on exactly as that world would have.
    /// Observers, families and schedules stay. It fires only [`OnRestore`].
    ///
    /// The world keeps a second set of buffers for the next time.
    ///
    /// # Errors
    /// If an entity would lack a `transient` component that it requires with no default, or a panic has left the
    /// snapshot half filled.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        if !snapshot.is_complete {
            return Err(Error::InvalidSave {
                reason: "a panic has left this snapshot half filled; take another".into(),
            });
        }
        let import = self.prepare_import(&snapshot.image)?;
        let mut spare = std::mem::take(self.attachment_mut::<ResourcesAndEvents>());
        spare.events.copy_from(&snapshot.resources_and_events.events);
        spare.copy_resources(snapshot.resources_and_events.resources.iter().map(|stored| PersistentResource {
            registration: stored.registration,
            is_next_state: stored.is_next_state,
            value: stored.value.slice(),
        }));
        let panics = self.commit_import(import, &snapshot.image.bookkeeping, |world, panics| {
            spare.import_into(world, panics);
            snapshot.progress.import_into(world);
        });
        *self.attachment_mut() = spare;
        self.announce_restore(panics);
        Ok(())
    }

    /// Fires [`OnRestore`], and then resumes any panic that the import has caught.
    pub(super) fn announce_restore(&mut self, mut panics: Panics) {
        panics.catch(|| self.trigger(OnRestore {}));
        panics.resume();
    }
}
