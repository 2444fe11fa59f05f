//! Everything about one entity.

use std::fmt::{self, Debug};

use crate::identity::component::{Component, ComponentInfo};
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::storage::tables::Storage;
use crate::view::links::walk::{Reader, Sources};
use crate::world::state::World;

/// Prints a component whose type is not known, if that type implements `Debug`.
pub struct Show(pub(crate) Option<fn(&Storage, Entity) -> Option<String>>);

impl Show {
    pub(crate) const fn of<T: Component + Debug>() -> Self {
        Self(Some(|storage, entity| storage.get::<T>(entity).map(|value| format!("{value:?}"))))
    }
}

/// What [`World::inspect`] found. `Display` prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inspection {
    /// The entity.
    pub entity: Entity,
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
        let (at, storage, derived) = (self.locate(entity)?, &self.viewed.storage, &self.viewed.derived);
        let components = storage.table(at.table).components().map(|info| InspectedComponent {
            info,
            value: info.declaration.extra::<Show>().and_then(|show| show.0?(storage, entity)),
            enabled: !storage.marks.is_disabled(info.id(), at),
        });

        let (mut links, mut linked_from, mut named) = (Vec::new(), Vec::new(), Vec::new());
        for &component in &derived.linking {
            let Some(store) = derived.links.get(component.id()) else { continue };
            let ops = store.ops;
            ops.read(storage, Some(entity), &mut named);
            links.extend(named.iter().map(|&(field, other)| InspectedLink {
                component,
                field: ops.field(field).name,
                other,
            }));
            for (index, field) in ops.fields.iter().map(|field| field.name).enumerate() {
                if ops.fields[..index].iter().all(|earlier| earlier.name != field) {
                    let sources = Sources::new(Some(Reader::new(store, storage, Some(field))), entity);
                    linked_from.extend(sources.map(|other| InspectedLink { component, field, other }));
                }
            }
        }

        let tracked = derived.families.order.iter().filter_map(|&id| derived.families.get(id).ok());
        let families =
            tracked.filter(|family| family.matcher.test(storage, entity, at)).map(|family| family.name.clone());
        Ok(Inspection { entity, components: components.collect(), links, linked_from, families: families.collect() })
    }
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "entity {}", self.entity)?;
        for InspectedComponent { info, value, enabled } in &self.components {
            write!(f, "\n  {}", info.name())?;
            value.iter().try_for_each(|value| write!(f, ": {value}"))?;
            f.write_str(if *enabled { "" } else { " (disabled)" })?;
        }
        for InspectedLink { component, field, other } in &self.links {
            write!(f, "\n  links to {other} by {}.{field}", component.name())?;
        }
        for InspectedLink { component, field, other } in &self.linked_from {
            write!(f, "\n  linked from {other} by {}.{field}", component.name())?;
        }
        self.families.iter().try_for_each(|family| write!(f, "\n  in {family}"))
    }
}
