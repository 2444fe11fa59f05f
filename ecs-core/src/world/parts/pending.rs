//! Work that a world has noted and has yet to do.

use crate::component::info::ComponentInfo;
use crate::derived::links::graph::SourceEntry;
use crate::entity::id::Entity;

/// A `despawn_later` or a `remove_later`.
#[derive(Clone, Copy)]
pub(crate) struct Removal {
    pub(crate) entity: Entity,
    /// `None` for the entity itself.
    pub(crate) component: Option<&'static ComponentInfo>,
}

impl Removal {
    /// Whether a save holds it.
    #[cfg(feature = "serde")]
    pub(crate) fn is_lasting(&self) -> bool {
        !self.component.is_some_and(ComponentInfo::is_transient)
    }
}

/// The sources that still name a dead entity through one component type.
pub(crate) struct DeadTarget {
    pub(crate) info: &'static ComponentInfo,
    pub(crate) dead: Entity,
    pub(crate) sources: Vec<SourceEntry>,
}
