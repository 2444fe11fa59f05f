//! The world's calls that switch a component off and on.

use super::lifecycle::families::ChangedComponents;
use super::state::World;
use crate::component::info::{Component, ComponentId, ComponentInfo};
use crate::component::registry::Registry;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::util::panics::Panics;

impl World {
    /// Hides the entity's `T` from queries and families, without moving any data.
    ///
    /// It keeps its value and its links, satisfies requirements, and is seen by `get` and `has`.
    ///
    /// # Errors
    /// If the entity is dead, or has no `T`.
    #[inline]
    pub fn disable<T: Component>(&mut self, entity: Entity) -> Result<(), Error> {
        self.set_disabled::<T>(entity, true)
    }

    /// Undoes [`disable`](Self::disable).
    ///
    /// # Errors
    /// If the entity is dead, or has no `T`.
    #[inline]
    pub fn enable<T: Component>(&mut self, entity: Entity) -> Result<(), Error> {
        self.set_disabled::<T>(entity, false)
    }

    /// [`enable`](Self::enable) or [`disable`](Self::disable) for the component with this name in the [`Registry`].
    ///
    /// # Errors
    /// As those, or if the name fits no registered component or several.
    pub fn set_enabled_by_name(&mut self, entity: Entity, name: &str, enabled: bool) -> Result<(), Error> {
        let info = Registry::global().get(name)?.info();
        self.toggle(entity, info.id(), &|| info, !enabled)
    }

    /// Whether the entity is alive and has a `T` that is not disabled.
    #[inline]
    pub fn is_enabled<T: Component>(&self, entity: Entity) -> bool {
        self.storage.locate(entity).is_some_and(|at| self.storage.get_enabled::<T>(at).is_some())
    }

    #[inline(always)]
    fn set_disabled<T: Component>(&mut self, entity: Entity, disabled: bool) -> Result<(), Error> {
        let (component, storage) = (ComponentId::of::<T>(), &mut self.storage);
        if let Some(at) = storage.locate(entity)
            && (self.derived.families.order.is_empty() || self.watches.is_quiet(at.table))
            && storage.set_disabled_if_flagged(component, at, disabled)
        {
            return Ok(());
        }
        self.toggle(entity, component, &ComponentInfo::of::<T>, disabled)
    }

    #[inline(never)]
    fn toggle(
        &mut self,
        entity: Entity,
        component: ComponentId,
        info: &dyn Fn() -> &'static ComponentInfo,
        disabled: bool,
    ) -> Result<(), Error> {
        let at = self.locate(entity)?;
        if !self.storage.table_has(at.table, component) {
            return Err(Error::MissingComponent { entity, component: info().name() });
        }
        if self.storage.set_disabled(component, at, disabled) && !self.is_quiet(at.table) {
            let mut panics = Panics::default();
            let changes = self.review_families(entity, None, ChangedComponents::One(component), &mut panics);
            self.announce_memberships(changes, &mut panics);
            self.finish(panics);
        }
        Ok(())
    }
}
