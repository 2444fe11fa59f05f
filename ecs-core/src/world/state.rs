//! What a world holds, and the calls that reach components in place.

use std::any::Any;
use std::collections::VecDeque;
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::parts::cascade::Cascade;
use super::parts::commands::CommandBuffer;
use super::parts::entity_observers::EntityObservers;
use super::parts::observers::Observers;
use super::parts::pending::{DeadTarget, Removal, Unswept};
use super::parts::watches::Watches;
use crate::component::info::{Component, ComponentId, ComponentInfo, Mutable};
use crate::derived::links::change::LinkOutcome;
use crate::derived::state::DerivedState;
use crate::entity::id::Entity;
use crate::entity::location::Location;
use crate::error::kinds::Error;
use crate::query::data::MutableData;
use crate::query::fetch::ReadOnlyData;
use crate::query::handle::Query;
use crate::query::plan_cache::PlanCache;
use crate::storage::contents::StorageContents;
use crate::storage::metadata::Tick;
use crate::storage::resources::Resources;
use crate::storage::store::Storage;
use crate::util::type_map::TypeMap;

/// Tells worlds apart. Whatever keeps state about a world checks this before using it, because user
/// code that has `&mut World` can put another world in its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct WorldId(usize);

impl Default for WorldId {
    fn default() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let id = NEXT.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |id| id.checked_add(1));
        Self(id.expect("the process has run out of world ids"))
    }
}

/// Entities, their components, and resources.
///
/// The rules of `#[required]` and `#[excludes]` hold for every entity whenever user code can look,
/// after a panic too. A call that returns an error has changed nothing.
///
/// ```
/// # use ecs_core::prelude::*;
/// #[derive(Component, Debug, PartialEq)]
/// struct Health(u32);
///
/// let mut world = World::new();
/// let hero = world.spawn(Health(10));
/// assert_eq!(world.get(hero), Some(&Health(10)));
///
/// world.despawn(hero)?;
/// assert!(world.despawn(hero).is_err());
/// # Ok::<(), Error>(())
/// ```
#[derive(Default)]
pub struct World {
    pub(super) id: WorldId,
    pub(super) storage: Storage,
    pub(super) resources: Resources,
    pub(super) derived: DerivedState,
    /// Used only with `storage`, which is never replaced apart from it.
    pub(super) plans: PlanCache,
    /// What `Added` and `Changed` compare with outside a system.
    pub(super) last_update: Tick,

    pub(super) watches: Watches,
    pub(super) observers: Observers<Self>,
    pub(super) entity_observers: EntityObservers,
    pub(super) cascade: Cascade<Self>,
    pub(super) dead_targets: VecDeque<DeadTarget>,
    pub(super) unswept: Unswept,
    /// Kept only for its buffer.
    pub(super) link_outcomes: Vec<LinkOutcome>,
    pub(super) removals: Vec<Removal>,
    /// What has failed in commands, observers and systems, and has not been reported yet.
    pub(super) failures: Vec<Error>,

    /// How many times a restore or a load has replaced its contents.
    pub(super) imports: u64,
    /// How many times `shrink_to_fit` has been called, from which a schedule knows to give back its own buffers.
    pub(super) shrinks: u64,
    /// The buffers that the last restore left, for the next one.
    pub(super) spare: StorageContents,
    attachments: TypeMap,
}

/// Commands for a world.
pub(crate) type CommandQueue = CommandBuffer<World>;

impl World {
    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    #[inline]
    pub(crate) fn id(&self) -> WorldId {
        self.id
    }

    /// Changes when the world is replaced by another, or its contents by a restore or a load.
    pub(crate) fn contents_id(&self) -> (WorldId, u64) {
        (self.id, self.imports)
    }

    /// State that a higher layer keeps with the world, such as its events or its clocks. `None` before its first use.
    #[inline]
    pub(crate) fn attachment<T: Any>(&self) -> Option<&T> {
        self.attachments.get()
    }

    /// [`attachment`](Self::attachment), which starts as its default.
    #[inline]
    pub(crate) fn attachment_mut<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        self.attachments.get_or_default()
    }

    /// The failures that the next `update` or `Schedule::run` reports.
    #[inline]
    pub(crate) fn failures(&mut self) -> &mut Vec<Error> {
        &mut self.failures
    }

    /// Ends the present tick of the change clock, and gives it. Whatever changes from now on is newer.
    #[inline]
    pub(crate) fn advance_tick(&mut self) -> Tick {
        self.storage.metadata.advance_mut()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("entities", &self.len()).finish_non_exhaustive()
    }
}

// These stand beside the struct so that the compiler's errors call them `World::get` and so on.
impl World {
    /// How many entities are alive.
    pub fn len(&self) -> usize {
        self.storage.len()
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether `entity` has been spawned and not despawned.
    #[inline]
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.storage.locate(entity).is_some()
    }

    #[inline]
    pub(super) fn locate(&self, entity: Entity) -> Result<Location, Error> {
        match self.storage.locate(entity) {
            Some(location) => Ok(location),
            None => Err(Error::DeadEntity { entity }),
        }
    }

    /// Whether `entity` is alive and has a `T`.
    #[inline]
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.has_id(entity, ComponentId::of::<T>())
    }

    #[inline]
    pub(crate) fn has_id(&self, entity: Entity, component: ComponentId) -> bool {
        let storage = &self.storage;
        storage.locate(entity).is_some_and(|location| storage.table_has(location.table, component))
    }

    /// Every living entity, in the order of the tables.
    pub(super) fn entities(&self) -> Vec<Entity> {
        self.storage.tables().iter().flat_map(|table| table.entities()).copied().collect()
    }

    /// The entity's `T`, if it is alive and has one.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        self.storage.get(entity)
    }

    /// The entity's `T`, if it is alive and has one.
    #[inline]
    pub fn get_mut<T: Mutable>(&mut self, entity: Entity) -> Option<&mut T> {
        self.storage.get_mut(entity)
    }

    /// The types of the entity's components, ordered by module and name.
    ///
    /// # Errors
    /// If it is dead.
    pub fn components(&self, entity: Entity) -> Result<impl Iterator<Item = &'static ComponentInfo>, Error> {
        Ok(self.storage.table(self.locate(entity)?.table).components())
    }

    /// A query that reads.
    pub fn query<D: ReadOnlyData>(&self) -> Query<'_, D> {
        self.borrow_shared()
    }

    /// A query that may write.
    ///
    /// # Panics
    /// If `D` borrows a component twice, once mutably.
    pub fn query_mut<D: MutableData>(&mut self) -> Query<'_, D> {
        self.borrow_exclusively()
    }
}
