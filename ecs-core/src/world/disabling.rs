//! The world's calls that switch a component, or a whole entity, off and on.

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

    /// Hides an entity from queries and families, without moving any data, as for a pool of bullets.
    ///
    /// It stays alive, keeps its components and its links, and is seen by `get` and `has`. Its children are not affected.
    /// Only a query that asks for no component outside an [`EvenDisabled`](crate::EvenDisabled) finds it.
    ///
    /// # Errors
    /// If it is dead.
    #[inline]
    pub fn disable_entity(&mut self, entity: Entity) -> Result<(), Error> {
        self.set_entity_disabled(entity, true)
    }

    /// Undoes [`disable_entity`](Self::disable_entity). A component that was disabled by itself stays so.
    ///
    /// # Errors
    /// If it is dead.
    #[inline]
    pub fn enable_entity(&mut self, entity: Entity) -> Result<(), Error> {
        self.set_entity_disabled(entity, false)
    }

    /// Whether the entity is alive, and not [disabled](Self::disable_entity).
    #[inline]
    pub fn is_entity_enabled(&self, entity: Entity) -> bool {
        self.storage.locate(entity).is_some_and(|at| !self.storage.metadata.is_disabled(ComponentId::WHOLE_ENTITY, at))
    }

    #[inline]
    fn set_entity_disabled(&mut self, entity: Entity, disabled: bool) -> Result<(), Error> {
        let at = self.locate(entity)?;
        if self.storage.set_disabled(ComponentId::WHOLE_ENTITY, at, disabled) && !self.is_quiet(at.table) {
            self.review_after_toggle(entity, ChangedComponents::Everything);
        }
        Ok(())
    }

    fn review_after_toggle(&mut self, entity: Entity, changed: ChangedComponents) {
        let mut panics = Panics::default();
        let changes = self.review_families(entity, None, changed, &mut panics);
        self.announce_memberships(changes, &mut panics);
        self.finish(panics);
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
            self.review_after_toggle(entity, ChangedComponents::One(component));
        }
        Ok(())
    }
}
