//! An entity outside any world.

use std::fmt;

use crate::component::bundle::{Bundle, Sink, Unpack};
use crate::component::info::{Component, ComponentInfo};
use crate::component::rules;
use crate::error::kinds::Error;
use crate::storage::value::ErasedValue;

/// Components gathered at run time, for [`World::spawn_built`](crate::World::spawn_built).
///
/// The rules are checked, and defaults are filled in, when it is spawned.
///
/// ```
/// # use ecs_core::prelude::*;
/// #[derive(Component)]
/// struct Health(u32);
/// #[derive(Component)]
/// struct Boss;
///
/// let mut monster = EntityBuilder::new().with(Health(10));
/// monster.insert((Boss, Health(500)));
///
/// let mut world = World::new();
/// let boss = world.spawn_built(monster)?;
/// assert_eq!(world.get::<Health>(boss).unwrap().0, 500);
/// # Ok::<(), Error>(())
/// ```
#[derive(Default)]
pub struct EntityBuilder {
    /// In the order added. A type that one bundle held twice is here twice, and is refused later.
    values: Vec<ErasedValue>,
}

impl EntityBuilder {
    /// A builder with no components.
    pub fn new() -> Self {
        Self::default()
    }

    /// [`insert`](Self::insert), for chaining.
    #[must_use]
    pub fn with(mut self, bundle: impl Bundle) -> Self {
        self.insert(bundle);
        self
    }

    /// Adds the bundle's components, replacing those that it has.
    pub fn insert(&mut self, bundle: impl Bundle) {
        let mut added = Self::new();
        bundle.put(&mut added.values);
        let is_replaced = |old: &mut ErasedValue| added.values.iter().any(|new| new.info() == old.info());
        // Dropped last, when a panic can no longer lose the new values.
        let _replaced: Vec<_> = self.values.extract_if(.., is_replaced).collect();
        self.values.append(&mut added.values);
    }

    /// Whether it has a `T`.
    pub fn has<T: Component>(&self) -> bool {
        self.get::<T>().is_some()
    }

    /// Its `T`, if it has one.
    pub fn get<T: Component>(&self) -> Option<&T> {
        self.values.iter().find_map(ErasedValue::get)
    }

    /// Its `T`, if it has one.
    pub fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.values.iter_mut().find_map(ErasedValue::get_mut)
    }

    /// Takes out its `T`, if it has one.
    pub fn remove<T: Component>(&mut self) -> Option<T> {
        let index = self.values.iter().position(ErasedValue::is::<T>)?;
        self.values.remove(index).into_value()
    }

    /// The types of its components, in the order added.
    pub fn components(&self) -> impl Iterator<Item = &'static ComponentInfo> {
        self.values.iter().map(ErasedValue::info)
    }

    /// Checks the rules without spawning.
    ///
    /// # Errors
    /// If it lacks a requirement, has two components that exclude each other, or was given a
    /// bundle that held one twice.
    pub fn check(&self) -> Result<(), Error> {
        rules::check_new(&self.given()).map(drop)
    }

    pub(super) fn given(&self) -> Vec<&'static ComponentInfo> {
        self.components().collect()
    }

    pub(crate) fn from_values(values: Vec<ErasedValue>) -> Self {
        Self { values }
    }

    pub(super) fn into_values(self) -> Vec<ErasedValue> {
        self.values
    }
}

impl Sink for Vec<ErasedValue> {
    fn put<T: Component>(&mut self, value: T) {
        self.push(ErasedValue::new(value));
    }
}

impl fmt::Debug for EntityBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EntityBuilder").field(&self.given()).finish()
    }
}
