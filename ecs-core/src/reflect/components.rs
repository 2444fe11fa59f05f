//! Reading, writing and inserting a component by name.

use ecs_format::Node;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::path::FieldPath;
use super::values::{ReflectedType, given_tree};
use crate::component::info::ComponentInfo;
use crate::component::registry::{Registration, Registry};
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::template::value::SkippedFields;
use crate::util::erased::ErasedVec;
use crate::world::by_id::{ErasedValue, is_indexed};
use crate::world::state::World;

impl Registration {
    pub(super) fn reflected(&'static self) -> ReflectedType {
        ReflectedType { name: self.info().name(), traits: &self.traits }
    }
}

fn find(path: &str) -> Result<(&'static Registration, FieldPath<'_>), Error> {
    let path = FieldPath::parse(path, &Registry::global().names)?;
    Ok((Registry::global().get(path.name)?, path))
}

fn only_value(info: &'static ComponentInfo, values: ErasedVec) -> ErasedValue {
    ErasedValue::each_of(info, values).pop().expect("a value has been made")
}

impl World {
    /// Reads a component, or the part of it that a path such as `Bag.items.2.count` leads to, into any serde type.
    ///
    /// `serde_json::Value` will do for any component, and has what a JSON save would: an entity is `"3v1"`.
    ///
    /// ```standalone_crate
    /// # use ecs_core::prelude::*;
    /// #[derive(Component, serde::Serialize, serde::Deserialize)]
    /// struct Health { now: u32, most: u32 }
    ///
    /// let mut world = World::new();
    /// let hero = world.spawn(Health { now: 7, most: 10 });
    /// world.set_by_name(hero, "Health.now", 9)?;
    /// assert_eq!(world.get_by_name::<u32>(hero, "Health.now")?, 9);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is dead or lacks the component, that is not `Serialize`, the path leads nowhere, or what it leads
    /// to is no `V`.
    pub fn get_by_name<V: DeserializeOwned>(&self, entity: Entity, path: &str) -> Result<V, Error> {
        let (component, path) = find(path)?;
        component.reflected().read(self.read_by_id(entity, component.info())?, &path)
    }

    /// Replaces a component, or the part of it that the path leads to. `value` is spelled as in a save, so `3` will do
    /// for a float, `"Idle"` for a variant and `"3v1"` for an entity. A map gains the key that the path ends with.
    ///
    /// This is an [`insert`](Self::insert) of the changed value, which rules, links, indexes, observers and `Changed` all
    /// see. The component's own `#[serde(skip)]` fields keep their values.
    ///
    /// # Errors
    /// If the entity is dead or lacks the component, that lacks serde's traits, the path leads nowhere, the value does
    /// not fit, or the result would break a rule.
    pub fn set_by_name(&mut self, entity: Entity, path: &str, value: impl Serialize) -> Result<(), Error> {
        let (component, path) = find(path)?;
        self.set_part(entity, component, &path, given_tree(&path, value)?)
    }

    fn set_part(
        &mut self,
        entity: Entity,
        component: &'static Registration,
        path: &FieldPath<'_>,
        given: Node,
    ) -> Result<(), Error> {
        let info = component.info();
        let old = self.read_by_id(entity, info)?;
        let mut new = only_value(info, component.reflected().edited(old, path, given)?);
        match info.declaration.extra::<SkippedFields>() {
            None => self.insert_by_id(entity, vec![new]),
            // An index looks at the value before it is accepted, so that must be complete by then.
            Some(skipped) if is_indexed(info) => {
                skipped.swap(new.as_mut(), ErasedValue::cloned(info, old, info.cloner()?).as_mut());
                self.insert_by_id(entity, vec![new])
            }
            Some(skipped) => self.replace_by_id(entity, new, |new, old| skipped.swap(new, old)),
        }
    }

    /// [`insert`](Self::insert) for the component with this name. The fields of `value` go over those of the type's
    /// `Default`, as in a template file, and `()` gives the default itself.
    ///
    /// # Errors
    /// As `insert`, or if the name fits no component or several, the value does not fit, or a field is missing.
    pub fn insert_by_name(&mut self, entity: Entity, name: &str, value: impl Serialize) -> Result<(), Error> {
        let (component, path) = (Registry::global().get(name)?, FieldPath::whole(name));
        self.insert_tree(entity, component, &path, &given_tree(&path, value)?)
    }

    fn insert_tree(
        &mut self,
        entity: Entity,
        component: &'static Registration,
        path: &FieldPath<'_>,
        given: &Node,
    ) -> Result<(), Error> {
        let (info, reflected) = (component.info(), component.reflected());
        let mut new = only_value(info, reflected.over_default(path, given)?);
        if let Some(skipped) = info.declaration.extra::<SkippedFields>()
            && let Some(default) = component.traits.default_value()
        {
            skipped.swap(new.as_mut(), only_value(info, default).as_mut());
        }
        self.insert_by_id(entity, vec![new])
    }
}
