//! The names that a save or a checksum gives to a world's types.
//!
//! A type goes by its short name, unless the world has two of that name. So its label depends on the world alone, and not
//! on what else the program links. A save also notes each type's path, for a program in which the name is ambiguous.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::component::info::ComponentInfo;
use crate::component::name_table::{NameTable, NamedType};
use crate::component::registry::{Registration, Registry};

/// By label, a type's path.
pub(super) type Paths = BTreeMap<String, String>;

pub(super) struct Labels<T: 'static> {
    table: &'static NameTable<T>,
    /// By number, the types that are present.
    present: HashMap<usize, &'static T>,
    /// The names that several of those have.
    shared: HashSet<&'static str>,
}

impl<T: NamedType> Labels<T> {
    /// A type may be `present` many times.
    pub(super) fn new(table: &'static NameTable<T>, present: impl Iterator<Item = &'static T>) -> Self {
        let present: HashMap<_, _> = present.map(|listed| (listed.number(), listed)).collect();
        let mut seen = HashSet::default();
        let shared = present.values().map(|listed| listed.name()).filter(|&name| !seen.insert(name)).collect();
        Self { table, present, shared }
    }

    pub(super) fn of(&self, listed: &T) -> &'static str {
        if self.shared.contains(listed.name()) { self.table.path(listed) } else { listed.name() }
    }

    /// Those of the types that go by their short names.
    pub(super) fn paths(&self) -> Paths {
        let short = self.present.values().filter(|listed| !self.shared.contains(listed.name()));
        short.map(|listed| (listed.name().to_owned(), self.table.path(listed).to_owned())).collect()
    }
}

pub(super) type ComponentLabels = Labels<Registration>;

impl ComponentLabels {
    /// Transient components do not count.
    pub(super) fn of_components(present: impl Iterator<Item = &'static ComponentInfo>) -> Self {
        let persistent = present.filter(|info| !info.is_transient());
        Self::new(&Registry::global().names, persistent.filter_map(|info| info.registration().ok()))
    }

    pub(super) fn of_component(&self, info: &'static ComponentInfo) -> &'static str {
        info.registration().map_or(info.name(), |registration| self.of(registration))
    }
}
