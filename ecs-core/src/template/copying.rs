//! Templates that are copied from an entity, and cloning an entity through one.
//!
//! The template has clones of the entity's values, so it does not change when the entity does.

use super::recipe::Template;
use super::value::TemplateValue;
use crate::builtin::components::StableId;
use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::system::command::commands::Commands;
use crate::system::command::deferred::{Deferred, Issued};
use crate::world::by_id::ErasedValue;
use crate::world::state::World;

impl Template {
    /// The entity as it is now, without its [`StableId`], its `transient` components and its children.
    /// Links keep their targets, and a disabled component stays so. A copy of a disabled entity is enabled.
    ///
    /// # Errors
    /// If it is dead, or has a component that is not `Clone`, or is generic and not registered.
    pub fn of(world: &World, entity: Entity) -> Result<Self, Error> {
        let mut values = Vec::new();
        for info in world.components(entity)? {
            if info.is_transient() || info == ComponentInfo::of::<StableId>() {
                continue;
            }
            let cloner = info.cloner()?;
            let erased = ErasedValue::cloned(info, world.read_by_id(entity, info)?, cloner);
            let is_disabled = world.is_disabled_by_id(entity, info);
            values.push(TemplateValue { is_disabled, ..TemplateValue::new(erased, cloner) });
        }
        Ok(Self::new().with_values(values))
    }
}

impl World {
    /// Spawns a copy of the entity, as [`Template::of`] describes it.
    ///
    /// # Errors
    /// As that, or if the copy would break a rule, as a `unique` component does.
    pub fn clone_entity(&mut self, entity: Entity) -> Result<Entity, Error> {
        Template::of(self, entity)?.spawn(self)
    }
}

impl Commands<'_> {
    /// Queues [`World::clone_entity`], and gives the copy. If that is refused, the copy never comes alive.
    pub fn clone_entity(&mut self, entity: Entity) -> Entity {
        self.spawn_pending(move |world, copy| {
            if !world.is_alive(entity) {
                // As with any command about a dead entity, this is no failure.
                return Ok(copy);
            }
            world.run_user_command(|world| Template::of(world, entity))?.0.spawn(world, Vec::new(), Some(copy))
        })
    }
}

impl Deferred<'_> {
    /// Queues [`World::clone_entity`].
    pub fn clone_entity(&mut self, entity: Entity) -> Issued<'_> {
        self.if_alive(entity, move |world| world.clone_entity(entity))
    }
}
