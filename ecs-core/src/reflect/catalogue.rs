//! The registry's lists of resources, events, families and systems, each with its doc comment.
//!
//! Each kind is registered in the layer that defines it. The lists are made on request, and nothing else reads them.

use crate::component::name_table::{NameTable, NamedType};
use crate::component::registry::{Registration, Registry};
use crate::persist::resources::ResourceRegistration;
use crate::schedule::discovery::describe_all;
use crate::system::event::registration::EventRegistration;
use crate::world::by_id::known_families;
use crate::world::state::World;

/// A resource, an event, a family or a system in the [`Registry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegistryEntry {
    name: &'static str,
    label: &'static str,
    module: &'static str,
    doc: &'static str,
}

impl RegistryEntry {
    fn new(name: &'static str, module: &'static str, doc: &'static str) -> Self {
        Self { name, label: name, module, doc }
    }

    fn of<T: NamedType>(table: &'static NameTable<T>, listed: &T) -> Self {
        Self { label: table.label(listed), ..Self::new(listed.name(), listed.names().module, listed.names().doc) }
    }

    /// Its short name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The name to give to calls such as `World::resource_by_name`. For a resource or an event that shares its short name
    /// with another, that is its path.
    pub fn label(&self) -> &'static str {
        self.label
    }

    /// The module that defines it.
    pub fn module(&self) -> &'static str {
        self.module
    }

    /// Its doc comment, which is empty if it has none.
    pub fn doc(&self) -> &'static str {
        self.doc
    }
}

fn sorted(entries: impl Iterator<Item = RegistryEntry>) -> std::vec::IntoIter<RegistryEntry> {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|entry| (entry.module, entry.name, entry.label));
    entries.into_iter()
}

fn resources_where(is_wanted: impl Fn(&ResourceRegistration) -> bool) -> std::vec::IntoIter<RegistryEntry> {
    let all = ResourceRegistration::all();
    sorted(all.iter().filter(|resource| is_wanted(resource)).map(|resource| RegistryEntry::of(all, resource)))
}

/// Lists for tools. Each is ordered by module and name, and has a generic type's instances only if they are registered.
impl Registry {
    /// Every component, as [`iter`](Self::iter) gives them.
    pub fn components(&self) -> impl ExactSizeIterator<Item = &'static Registration> {
        self.iter()
    }

    /// Every resource, states included.
    pub fn resources(&self) -> impl ExactSizeIterator<Item = RegistryEntry> {
        resources_where(|_| true)
    }

    /// Those of [`resources`](Self::resources) that are states.
    pub fn states(&self) -> impl ExactSizeIterator<Item = RegistryEntry> {
        resources_where(|resource| resource.put_next.is_some())
    }

    /// Every `#[derive(Event)]` type.
    pub fn events(&self) -> impl ExactSizeIterator<Item = RegistryEntry> {
        let all = EventRegistration::all();
        sorted(all.iter().map(|event| RegistryEntry::of(all, event)))
    }

    /// Every `#[derive(Family)]` type that has a doc comment, or that a schedule or a world has used so far.
    pub fn families(&self) -> impl ExactSizeIterator<Item = RegistryEntry> {
        sorted(known_families().map(|[name, module, doc]| RegistryEntry::new(name, module, doc)))
    }

    /// Every system and observer that discovery can find, which is all but the `manual` and the generic.
    pub fn systems(&self) -> impl ExactSizeIterator<Item = RegistryEntry> {
        sorted(describe_all().iter().map(|system| RegistryEntry::new(system.name, system.module, system.doc)))
    }
}

impl World {
    /// Those of the registry's [resources](Registry::resources) that this world has.
    pub fn resource_entries(&self) -> impl ExactSizeIterator<Item = RegistryEntry> + use<> {
        resources_where(|resource| self.resources().any(|(info, _)| info.index() == resource.number()))
    }
}
