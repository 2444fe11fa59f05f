//! Resource types by name and by number, with the ways to copy, save and put back each.
//!
//! The derive registers each resource type that is not generic. A world's persistent resources must all be registered,
//! or it can have no snapshot, save or checksum.

use std::sync::OnceLock;

use crate::builtin::state::State;
use crate::component::name_table::{NameTable, NamedType};
use crate::component::optional_traits::OptionalTraits;
use crate::component::resource::{Resource, ResourceInfo};
use crate::component::type_names::TypeNames;
use crate::error::kinds::Error;
use crate::system::update::StateChanges;
use crate::util::erased::{ErasedSlice, ErasedVec};
use crate::world::state::World;

/// Moves the vector's one value into the world. A resource that this replaces is left in the vector.
pub type Put = fn(&mut World, &mut ErasedVec);

/// What `#[derive(Resource)]` leaves for snapshots and saves to find.
pub struct ResourceRegistration {
    pub(crate) info: fn() -> &'static ResourceInfo,
    pub(crate) traits: OptionalTraits,
    pub(crate) put: Put,
    /// An ordinary `insert_resource`.
    #[cfg(feature = "serde")]
    pub(crate) insert: Put,
    #[cfg(feature = "serde")]
    pub(crate) keep_skipped: Option<KeepSkipped>,
    /// For a state: makes the value the state that is entered next.
    pub(crate) put_next: Option<Put>,
}

inventory::collect!(ResourceRegistration);

impl ResourceRegistration {
    /// That of `R`.
    pub const fn new<R: Resource>(traits: OptionalTraits, put_next: Option<Put>) -> Self {
        Self {
            info: ResourceInfo::of::<R>,
            traits,
            put: put::<R>,
            #[cfg(feature = "serde")]
            insert: insert::<R>,
            #[cfg(feature = "serde")]
            keep_skipped: const {
                if R::SWAP_SKIPPED_FIELDS.is_some() { Some(keep_skipped::<R> as KeepSkipped) } else { None }
            },
            put_next,
        }
    }

    pub(crate) fn all() -> &'static NameTable<Self> {
        static ALL: OnceLock<NameTable<ResourceRegistration>> = OnceLock::new();
        ALL.get_or_init(|| NameTable::new(inventory::iter::<Self>().collect()))
    }
}

fn put<R: Resource>(world: &mut World, values: &mut ErasedVec) {
    let values = values.typed::<R>();
    if let Some(value) = values.pop()
        && let Some(replaced) = world.import_resource(value)
    {
        values.push(replaced);
    }
}

#[cfg(feature = "serde")]
fn insert<R: Resource>(world: &mut World, values: &mut ErasedVec) {
    if let Some(value) = values.typed::<R>().pop() {
        world.insert_resource(value);
    }
}

/// Gives the vector's one value the `#[serde(skip)]` fields of another.
#[cfg(feature = "serde")]
pub(crate) type KeepSkipped = fn(&mut ErasedVec, SkippedFrom<'_>);

/// Where those come from.
#[cfg(feature = "serde")]
pub(crate) enum SkippedFrom<'a> {
    /// The world's resource, which is about to be replaced.
    World(&'a mut World),
    Value(&'a mut ErasedVec),
}

#[cfg(feature = "serde")]
fn keep_skipped<R: Resource>(new: &mut ErasedVec, source: SkippedFrom<'_>) {
    let Some(swap) = R::SWAP_SKIPPED_FIELDS else { return };
    let old = match source {
        SkippedFrom::World(world) => world.resource_mut(),
        SkippedFrom::Value(values) => values.typed().first_mut(),
    };
    if let (Some(new), Some(old)) = (new.typed().first_mut(), old) {
        swap(new, old);
    }
}

pub(crate) fn put_next<S: State>(world: &mut World, values: &mut ErasedVec) {
    if let Some(state) = values.typed::<S>().pop() {
        world.set_state(state);
    }
}

impl NamedType for ResourceRegistration {
    fn number(&self) -> usize {
        (self.info)().index()
    }

    fn names(&self) -> &'static TypeNames {
        &(self.info)().names
    }
}

/// A resource of a world, or a state that it is about to enter.
#[derive(Clone, Copy)]
pub(crate) struct PersistentResource<'a> {
    pub(crate) registration: &'static ResourceRegistration,
    pub(crate) is_next_state: bool,
    pub(crate) value: ErasedSlice<'a>,
}

/// The world's resources and next states that are not transient.
pub(crate) fn persistent_resources(world: &World) -> impl Iterator<Item = Result<PersistentResource<'_>, Error>> {
    let present = world.resources().map(|(info, value)| (info, false, value));
    let changes = world.attachment().into_iter().flat_map(|StateChanges(changes)| changes);
    let next = changes.map(|change| (change.info, true, change.state.slice()));
    present.chain(next).filter(|(info, ..)| !info.save_options.transient).map(|(info, is_next_state, value)| {
        match ResourceRegistration::all().numbered(info.index()) {
            Some(registration) => Ok(PersistentResource { registration, is_next_state, value }),
            None => Err(Error::NotRegistered { name: info.name(), kind: "resource" }),
        }
    })
}
