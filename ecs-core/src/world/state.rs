//! What a world holds, and the calls that only look at it.

use std::any::{Any, TypeId};
use std::collections::VecDeque;
use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashMap;

use super::event::queue::EventQueue;
use super::lifecycle::death::Grave;
use super::lifecycle::sync::Cascade;
use super::lifecycle::watch::Watches;
use super::observer::list::Observers;
use super::system::bookmark::Bookmarks;
use super::system::instance::Instance;
use super::system::method::MethodStates;
use super::time::clock::Clocks;
use super::update::{Removal, Transition};
use crate::identity::allocator::Location;
use crate::identity::component::{Component, ComponentId, ComponentInfo, Mutable};
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::storage::resources::Resources;
use crate::view::links::store::Finding;
use crate::view::query::data::{MutableData, ReadOnlyData};
use crate::view::query::handle::Query;
use crate::view::viewed::Viewed;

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
    pub(crate) id: WorldId,
    pub(crate) viewed: Viewed,
    pub(crate) resources: Resources,
    pub(super) watches: Watches,
    pub(crate) observers: Observers,
    pub(super) cascade: Cascade,
    pub(super) graves: VecDeque<Grave>,
    // Kept only for its allocation.
    pub(super) findings: Vec<Finding>,

    /// What has failed in commands, observers and systems, and has not been reported yet.
    pub(crate) failures: Vec<Error>,
    pub(crate) removals: Vec<Removal>,
    /// The changes of state that wait for the next `update`, one for each type.
    pub(crate) transitions: Vec<Transition>,
    pub(crate) events: EventQueue,
    pub(super) methods: MethodStates,
    pub(crate) clocks: Clocks,
    pub(super) bookmarks: Bookmarks,
    /// How many times its contents have been replaced.
    pub(super) swaps: u64,
    /// The buffers that `restore` keeps.
    pub(crate) spare: Option<Box<dyn Any + Send + Sync>>,
    /// The state of systems that `run_system` has run. The lock only makes it `Sync`.
    pub(super) systems: HashMap<TypeId, Mutex<Instance>>,
}

impl World {
    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many entities are alive.
    pub fn len(&self) -> usize {
        self.viewed.storage.len()
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether `entity` has been spawned and not despawned.
    #[inline]
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.viewed.storage.locate(entity).is_some()
    }

    #[inline]
    pub(crate) fn locate(&self, entity: Entity) -> Result<Location, Error> {
        match self.viewed.storage.locate(entity) {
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
    pub(super) fn has_id(&self, entity: Entity, component: ComponentId) -> bool {
        let storage = &self.viewed.storage;
        storage.locate(entity).is_some_and(|location| storage.table_has(location.table, component))
    }

    /// The entity's `T`, if it is alive and has one.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        self.viewed.storage.get(entity)
    }

    /// The entity's `T`, if it is alive and has one.
    #[inline]
    pub fn get_mut<T: Mutable>(&mut self, entity: Entity) -> Option<&mut T> {
        self.viewed.storage.get_mut(entity)
    }

    /// The types of the entity's components, ordered by path.
    ///
    /// # Errors
    /// If it is dead.
    pub fn components(&self, entity: Entity) -> Result<impl Iterator<Item = &'static ComponentInfo>, Error> {
        Ok(self.viewed.storage.table(self.locate(entity)?.table).components())
    }

    /// A query that reads.
    pub fn query<D: ReadOnlyData>(&self) -> Query<'_, D> {
        self.viewed.query()
    }

    /// A query that may write.
    ///
    /// # Panics
    /// If `D` borrows a component twice, once mutably.
    pub fn query_mut<D: MutableData>(&mut self) -> Query<'_, D> {
        self.viewed.query_mut()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("entities", &self.len()).finish_non_exhaustive()
    }
}
