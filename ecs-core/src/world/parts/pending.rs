//! Work that a world has noted and has yet to do.

use crate::component::info::ComponentInfo;
use crate::derived::links::incoming::DetachedList;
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
    pub(crate) sources: DetachedList,
}

/// Collections whose links to the dead have left the graph, and are still in their values. One *sweep* of each drops
/// them all, where a search for each death would be quadratic. It comes before any user code can look.
#[derive(Default)]
pub(crate) struct Unswept {
    /// Each a component, a source and a field.
    pub(crate) fields: Vec<(&'static ComponentInfo, Entity, u16)>,
    /// Whether a family's filter reads one of those components.
    pub(crate) is_filtered_on: bool,
    /// Those whose sweep has panicked. The next sync removes them.
    pub(crate) failed: Vec<(&'static ComponentInfo, Entity)>,
}
