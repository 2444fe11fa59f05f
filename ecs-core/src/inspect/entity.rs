//! Everything about one entity: its components, its links and its families.
//!
//! The component types are not known here, so a value is printed by a function that its derive has left behind.

use std::fmt::{self, Debug};

use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::world::state::World;

/// What [`World::inspect`] found. `Display` prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inspection {
    /// The entity.
    pub entity: Entity,
    /// Whether it is enabled as a whole.
    pub enabled: bool,
    /// Its components, by path.
    pub components: Vec<InspectedComponent>,
    /// The links that it holds.
    pub links: Vec<InspectedLink>,
    /// The followed links that name it.
    pub linked_from: Vec<InspectedLink>,
    /// The names of the tracked families that it is in. A run-time family has its matcher for a name.
    pub families: Vec<String>,
}

/// A component in an [`Inspection`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InspectedComponent {
    /// Its type.
    pub info: &'static ComponentInfo,
    /// What `Debug` prints, if every instance of its type has that.
    pub value: Option<String>,
    /// Whether it is enabled.
    pub enabled: bool,
}

/// A link in an [`Inspection`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InspectedLink {
    /// The component that holds it.
    pub component: &'static ComponentInfo,
    /// The field that holds it.
    pub field: &'static str,
    /// The entity at the other end.
    pub other: Entity,
}

impl World {
    /// The entity's components and their values, its links both ways, and its families.
    ///
    /// # Errors
    /// If it is dead.
    pub fn inspect(&self, entity: Entity) -> Result<Inspection, Error> {
        let mut components = Vec::new();
        for info in self.components(entity)? {
            let value = self.read_by_id(entity, info)?;
            let show = info.declaration.show;
            components.push(InspectedComponent {
                info,
                value: show.map(|show| show(value)),
                enabled: !self.is_disabled_by_id(entity, info),
            });
        }
        let link = |(component, field, other)| InspectedLink { component, field, other };
        let families = self.tracked_families().filter(|(_, matcher)| matcher.matches(self, entity));
        Ok(Inspection {
            entity,
            enabled: self.is_entity_enabled(entity),
            components,
            links: self.links_from(entity).into_iter().map(link).collect(),
            linked_from: self.links_to(entity).into_iter().map(link).collect(),
            families: families.map(|(name, _)| name.to_owned()).collect(),
        })
    }
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "entity {}{}", self.entity, if self.enabled { "" } else { " (disabled)" })?;
        for InspectedComponent { info, value, enabled } in &self.components {
            write!(f, "\n  {}", info.name())?;
            if let Some(value) = value {
                write!(f, ": {value}")?;
            }
            if !enabled {
                f.write_str(" (disabled)")?;
            }
        }
        for InspectedLink { component, field, other } in &self.links {
            write!(f, "\n  links to {other} by {}.{field}", component.name())?;
        }
        for InspectedLink { component, field, other } in &self.linked_from {
            write!(f, "\n  linked from {other} by {}.{field}", component.name())?;
        }
        for family in &self.families {
            write!(f, "\n  in {family}")?;
        }
        Ok(())
    }
}
