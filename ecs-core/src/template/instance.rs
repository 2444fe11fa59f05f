//! Spawns one instance of a template.
//!
//! The tree of children is flattened into a list of *members*, each owner before its children. Every member gets its
//! id and its values before the first is spawned, so a bad placeholder or a `Clone` that panics changes nothing.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::recipe::{TemplateComponent, TemplateData};
use super::value::TemplateValue;
use crate::builtin::components::ChildOf;
use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::world::builder::EntityBuilder;
use crate::world::by_id::ErasedValue;
use crate::world::group::{NewEntity, SpawnPlan};
use crate::world::state::World;

/// How many entities an instance may have. Without a limit, a few templates whose children share a template could
/// expand to more than fit in memory.
pub(super) const MAX_ENTITIES: usize = 1_000_000;

pub(super) fn invalid_template(reason: impl Into<String>) -> Error {
    Error::InvalidTemplate { reason: reason.into() }
}

/// One entity of an instance.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub(super) template: &'a TemplateData,
    /// The index of its owner among the members. `None` for the root.
    owner: Option<usize>,
    /// Its name among its owner's children. Empty for the root.
    name: &'a str,
}

/// An instance that is about to be spawned.
struct Instance<'a> {
    members: Vec<Member<'a>>,
    /// The id that each member will have.
    entities: Vec<Entity>,
    /// Each child's index, by its owner's index and its name. Only placeholders need it.
    children_by_name: OnceCell<HashMap<(usize, &'a str), usize>>,
}

impl<'a> Instance<'a> {
    /// Its root is `pending` if there is one. The other members get the world's next ids.
    fn new(template: &'a TemplateData, world: &mut World, pending: Option<Entity>) -> Self {
        let members = template.members();
        let mut entities = Vec::with_capacity(members.len());
        if let Some(root) = pending {
            entities.push(root);
        }
        entities.extend(world.upcoming_entities().take(members.len() - entities.len()));
        Self { members, entities, children_by_name: OnceCell::new() }
    }

    /// The values of every member. `overrides` are for the root.
    fn new_entities(&self, overrides: Vec<ErasedValue>) -> Result<Vec<NewEntity<'a>>, Error> {
        let mut new_entities = Vec::with_capacity(self.members.len());
        new_entities.push(self.members[0].template.new_root(overrides, |placeholder| self.resolve(placeholder, 0))?);
        for (index, member) in self.members.iter().enumerate() {
            if let Some(owner) = member.owner {
                let resolve = |placeholder: &str| self.resolve(placeholder, index);
                new_entities.push(member.template.new_child(self.entities[owner], resolve)?);
            }
        }
        Ok(new_entities)
    }

    /// The entity that `@placeholder` names in a value of the member at `index`.
    fn resolve(&self, placeholder: &str, index: usize) -> Result<Entity, Error> {
        let named = match placeholder {
            "root" => 0,
            "owner" => self.members[index]
                .owner
                .ok_or_else(|| invalid_template("it names `@owner`, so it can only be spawned as a child"))?,
            name => self
                .nearest_child(name, index)
                .ok_or_else(|| invalid_template(format!("it names `@{name}`, and has no such child")))?,
        };
        Ok(self.entities[named])
    }

    /// Looks for the name among the children of the member at `index`, then among those of its owner, and so on up.
    fn nearest_child(&self, name: &str, index: usize) -> Option<usize> {
        let children = self.children_by_name.get_or_init(|| {
            let members = self.members.iter().enumerate();
            members.filter_map(|(index, member)| Some(((member.owner?, member.name), index))).collect()
        });
        let mut owners = std::iter::successors(Some(index), |&index| self.members[index].owner);
        owners.find_map(|owner| children.get(&(owner, name)).copied())
    }
}

impl TemplateComponent {
    /// Its value, unless the template has only some of the fields.
    pub(super) fn complete_value(&self) -> Result<&TemplateValue, Error> {
        self.value.as_deref().ok_or_else(|| {
            invalid_template(format!("it inherits only some fields of `{}`; give it a whole one", self.info.name()))
        })
    }

    /// Adds a copy of its value to `new_entity`.
    fn add_to(
        &self,
        new_entity: &mut NewEntity<'_>,
        resolve: impl Fn(&str) -> Result<Entity, Error>,
    ) -> Result<(), Error> {
        let value = self.complete_value()?;
        if value.is_disabled {
            new_entity.disabled.push(self.info.id());
        }
        value.copy_into(&mut new_entity.values, resolve)
    }
}

impl TemplateData {
    /// Refuses a template that is abstract or too large.
    pub(super) fn check_spawnable(&self) -> Result<(), Error> {
        if let Some(name) = &self.abstract_name {
            return Err(invalid_template(format!("`{name}` is abstract; spawn a template that has it as its parent")));
        }
        if self.entity_count() > MAX_ENTITIES {
            return Err(invalid_template(format!("it expands to over {MAX_ENTITIES} entities")));
        }
        Ok(())
    }

    /// Whether an instance is one entity that takes no arguments, and each of whose components has a value that is
    /// enabled and a plain clone.
    pub(super) fn can_be_copied_by_columns(&self) -> bool {
        let is_plain = |value: &TemplateValue| value.placeholders.is_empty() && !value.is_disabled;
        self.children.is_empty()
            && self.arguments.is_empty()
            && self.components.iter().all(|component| component.value.as_deref().is_some_and(is_plain))
    }

    /// The entities of an instance, depth first. [`check_spawnable`](Self::check_spawnable) must have passed.
    pub(super) fn members(&self) -> Vec<Member<'_>> {
        let root = Member { template: self, owner: None, name: "" };
        let mut members = vec![root; self.entity_count()];
        // Each member writes its children to their final indices, which all come after its own.
        for owner in 0..members.len() {
            let mut index = owner + 1;
            for (name, child) in members[owner].template.children.iter() {
                members[index] = Member { template: &child.template.0, owner: Some(owner), name };
                index += child.template.0.entity_count();
            }
        }
        members
    }

    /// Spawns one instance, whose root is `pending` if there is one.
    pub(super) fn spawn(
        &self,
        world: &mut World,
        overrides: Vec<ErasedValue>,
        pending: Option<Entity>,
    ) -> Result<Entity, Error> {
        self.check_spawnable()?;
        if self.can_be_copied_by_columns() {
            let root = self.new_root(overrides, |_| unreachable!("a plain template has no placeholders"))?;
            return world.spawn_built_as(EntityBuilder::from_values(root.values), pending);
        }
        let instance = Instance::new(self, world, pending);
        world.spawn_group(&instance.entities, instance.new_entities(overrides)?, &[])?;
        Ok(instance.entities[0])
    }

    fn component_types(&self) -> Vec<&'static ComponentInfo> {
        self.components.iter().map(|component| component.info).collect()
    }

    /// The plan for an entity that has exactly its components.
    pub(super) fn root_plan(&self) -> &SpawnPlan {
        self.plans.root.get_or_init(|| Box::new(SpawnPlan::new(self.component_types())))
    }

    /// The plan for an entity that has its components and a `ChildOf`.
    fn child_plan(&self) -> &SpawnPlan {
        let plan = || SpawnPlan::with_tree_link(self.component_types(), ComponentInfo::of::<ChildOf>());
        self.plans.child.get_or_init(|| Box::new(plan()))
    }

    /// Copies of its values. Each of `overrides` replaces the value of its type, or else comes after them.
    fn new_root(
        &self,
        mut overrides: Vec<ErasedValue>,
        resolve: impl Fn(&str) -> Result<Entity, Error>,
    ) -> Result<NewEntity<'_>, Error> {
        if let Some(absent) = self.arguments.iter().find(|&&info| overrides.iter().all(|value| value.info() != info)) {
            let name = absent.name();
            return Err(invalid_template(format!("it takes `{name}` as an argument; give one among the overrides")));
        }
        let mut root = NewEntity::with_capacity(self.components.len() + overrides.len());
        for component in &self.components {
            match overrides.iter().position(|value| value.info() == component.info) {
                Some(index) => root.values.push(overrides.remove(index)),
                None => component.add_to(&mut root, &resolve)?,
            }
        }
        if overrides.is_empty() {
            root.plan = Some(self.root_plan());
        }
        root.values.append(&mut overrides);
        Ok(root)
    }

    /// Copies of its values. `ChildOf(owner)` replaces its own `ChildOf`, or else comes after them.
    fn new_child(
        &self,
        owner: Entity,
        resolve: impl Fn(&str) -> Result<Entity, Error>,
    ) -> Result<NewEntity<'_>, Error> {
        let mut child = NewEntity::with_capacity(self.components.len() + 1);
        let child_of = ComponentInfo::of::<ChildOf>();
        if let Some(absent) = self.arguments.iter().find(|&&info| info != child_of) {
            let name = absent.name();
            return Err(invalid_template(format!(
                "a child takes `{name}` as an argument; give it one in the template"
            )));
        }
        let mut has_link = false;
        for component in &self.components {
            if component.info == child_of && !has_link {
                child.values.push(ErasedValue::new(ChildOf(owner)));
                has_link = true;
            } else {
                component.add_to(&mut child, &resolve)?;
            }
        }
        if !has_link {
            child.values.push(ErasedValue::new(ChildOf(owner)));
        }
        child.plan = Some(self.child_plan());
        Ok(child)
    }
}
