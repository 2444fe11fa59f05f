//! The hooks of behaviours, such as `on_added`, which every world calls with no installing.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::state::World;
use crate::component::info::{ComponentId, ComponentInfo};
use crate::entity::id::Entity;

/// A world in the middle of a change, which only the library can open.
pub struct MidChange<'w>(pub(crate) &'w mut World);

/// Calls one hook of a behaviour, for an entity.
pub type Hook = fn(MidChange<'_>, Entity);

/// What `#[behaviour]` leaves for every world to find.
pub struct Hooks {
    /// The behaviour.
    pub owner: fn() -> &'static ComponentInfo,
    /// `on_added`, `on_removed`, `on_insert` and `on_discard`.
    pub hooks: [Option<Hook>; 4],
}

inventory::collect!(Hooks);

/// The place of each hook in [`Hooks::hooks`].
#[derive(Clone, Copy)]
pub(crate) enum Moment {
    Added,
    Removed,
    Inserted,
    Discarded,
}

impl Hooks {
    #[inline]
    pub(crate) fn of(component: &ComponentInfo) -> Option<&'static Self> {
        static ALL: OnceLock<HashMap<ComponentId, &Hooks>> = OnceLock::new();
        let all = ALL.get_or_init(|| inventory::iter::<Self>().map(|hooks| ((hooks.owner)().id(), hooks)).collect());
        all.get(&component.id()).copied()
    }
}
