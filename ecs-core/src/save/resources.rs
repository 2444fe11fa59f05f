//! Resource types by name and by number, with the ways to copy, save and put back each.

use std::sync::OnceLock;

use crate::base::erased::{Slice, Values};
use crate::base::names::with_arguments;
use crate::builtin::state::State;
use crate::identity::abilities::Abilities;
use crate::identity::catalogue::{Catalogue, Listed};
use crate::identity::error::Error;
use crate::identity::resource::{Resource, ResourceInfo};
use crate::world::state::World;

/// Moves the one value into the world. It leaves there any that it replaces.
pub type Put = fn(&mut World, &mut Values);

/// What `#[derive(Resource)]` leaves for snapshots and saves to find.
pub struct ResourceRegistration {
    pub(super) info: fn() -> &'static ResourceInfo,
    pub(super) abilities: Abilities,
    pub(super) put: Put,
    /// For a state.
    pub(super) put_next: Option<Put>,
}

inventory::collect!(ResourceRegistration);

impl ResourceRegistration {
    /// That of `R`.
    pub const fn new<R: Resource>(abilities: Abilities, put_next: Option<Put>) -> Self {
        Self { info: ResourceInfo::of::<R>, abilities, put: put::<R>, put_next }
    }

    pub(super) fn all() -> &'static Catalogue<Self> {
        static ALL: OnceLock<Catalogue<ResourceRegistration>> = OnceLock::new();
        ALL.get_or_init(|| {
            let mut all: Vec<_> = inventory::iter::<Self>().collect();
            all.sort_by_key(|entry| entry.path());
            Catalogue::new(all)
        })
    }
}

fn put<R: Resource>(world: &mut World, values: &mut Values) {
    let values = values.typed::<R>();
    let replaced = values.pop().and_then(|value| world.resources.insert(value));
    values.extend(replaced);
    if !R::LINKS.is_empty() {
        world.viewed.derived.resource_links.holder::<R>();
    }
}

pub(crate) fn put_next<S: State>(world: &mut World, values: &mut Values) {
    values.typed::<S>().pop().into_iter().for_each(|state| world.set_state(state));
}

impl Listed for ResourceRegistration {
    fn number(&self) -> usize {
        (self.info)().index()
    }

    fn name(&self) -> &str {
        &(self.info)().name
    }

    fn path(&self) -> &'static str {
        (self.info)().path
    }

    fn aliases(&self) -> impl Iterator<Item = String> {
        (self.info)().saving.aliases.iter().map(|alias| with_arguments(alias, self.path()))
    }
}

/// A resource of a world, or a state that it is about to enter.
#[derive(Clone, Copy)]
pub(super) struct Lasting<'a> {
    pub(super) kind: &'static ResourceRegistration,
    pub(super) is_next: bool,
    pub(super) value: Slice<'a>,
}

impl World {
    /// Those that are not transient.
    pub(super) fn lasting_resources(&self) -> impl Iterator<Item = Result<Lasting<'_>, Error>> {
        let present = self.resources.iter().map(|(info, value)| (info, false, value));
        let next = self.transitions.iter().map(|transition| (transition.info, true, transition.state.slice()));
        present.chain(next).filter(|(info, ..)| !info.saving.transient).map(|(info, is_next, value)| {
            let kind = ResourceRegistration::all().numbered(info.index());
            Ok(Lasting {
                kind: kind.ok_or(Error::NotRegistered { name: &info.name, kind: "resource" })?,
                is_next,
                value,
            })
        })
    }
}
