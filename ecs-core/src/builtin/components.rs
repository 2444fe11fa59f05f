//! The components that come with the library.

use ecs_derive::Component;

use crate::entity::id::Entity;

/// Makes an entity the child of another. It dies with its parent, and a loop is refused.
///
/// [`World::sources`](crate::World::sources) gives an entity's children. To change the parent,
/// `insert` a new `ChildOf`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(crate = crate)]
pub struct ChildOf(#[entity_link(on_dead = despawn, acyclic)] pub Entity);

/// A number that names an entity in any world, for [`World::find`](crate::World::find). It is `unique`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(unique, crate = crate)]
pub struct StableId(pub u128);

#[cfg(feature = "uuid")]
impl StableId {
    /// A random (version 4) UUID. It differs from run to run, so a deterministic game picks its own.
    pub fn random() -> Self {
        Self(uuid::Uuid::new_v4().as_u128())
    }
}
