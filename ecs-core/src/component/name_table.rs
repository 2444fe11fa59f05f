//! Finds the registered types of one kind, such as components, by name or by number.
//!
//! A type can be found by its short name, by each of its aliases, and by its full path. Several types may share a name,
//! so a lookup gives all that have it.

use std::collections::BTreeMap;

use super::type_names::TypeNames;
use crate::util::grow::get_or_grow;

/// A registered type.
pub(crate) trait NamedType: 'static {
    /// Its dense number.
    fn number(&self) -> usize;
    fn names(&self) -> &'static TypeNames;

    fn name(&self) -> &'static str {
        &self.names().short
    }
}

#[derive(Debug)]
pub(crate) struct NameTable<T: 'static> {
    /// Each type once, ordered by the compiler's path.
    pub(super) types: Vec<&'static T>,
    by_name: BTreeMap<String, Vec<&'static T>>,
    by_number: Vec<Option<&'static T>>,
}

impl<T: NamedType> NameTable<T> {
    /// Of a type that is there twice, the first entry is kept.
    pub(crate) fn new(mut types: Vec<&'static T>) -> Self {
        types.sort_by_key(|listed| (listed.names().compiler_path, listed.names().release));
        let mut by_number: Vec<Option<&T>> = Vec::new();
        types.retain(|&listed| {
            let entry = get_or_grow(&mut by_number, listed.number());
            let is_first = entry.is_none();
            entry.get_or_insert(listed);
            is_first
        });
        let mut by_name: BTreeMap<String, Vec<&T>> = BTreeMap::new();
        for &listed in &types {
            for name in listed.names().all() {
                let entries = by_name.entry(name.to_owned()).or_default();
                if entries.last().is_none_or(|last| last.number() != listed.number()) {
                    entries.push(listed);
                }
            }
        }
        // With the `name` option, one of these can be spelled like the compiler's path of another type. That one keeps it.
        let mut with_modules: BTreeMap<String, Vec<&T>> = BTreeMap::new();
        for &listed in &types {
            with_modules.entry(listed.names().with_module()).or_default().push(listed);
            with_modules.entry(listed.names().with_release()).or_default().push(listed);
        }
        with_modules.append(&mut by_name);
        Self { types, by_name: with_modules, by_number }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &'static T> {
        self.types.iter().copied()
    }

    /// The types that have this name, alias or path.
    pub(crate) fn named(&self, name: &str) -> &[&'static T] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub(crate) fn numbered(&self, number: usize) -> Option<&'static T> {
        *self.by_number.get(number)?
    }

    /// The name that tells the type from others of its short name: that name after its module. If even the module is
    /// shared, it is the compiler's path, as for two types inside functions, or else it has the release of the crate.
    pub(crate) fn path(&'static self, listed: &T) -> &'static str {
        let own = |name: &str| {
            let (name, types) = self.by_name.get_key_value(name)?;
            types.iter().all(|named| named.number() == listed.number()).then_some(name.as_str())
        };
        let names = listed.names();
        let path = own(&names.with_module()).or_else(|| own(names.compiler_path));
        path.or_else(|| own(&names.with_release())).unwrap_or(names.compiler_path)
    }

    /// The name by which this program can read the type from a file that says nothing else about it: its short name, or
    /// its path if another type shares that name.
    pub(crate) fn label(&'static self, listed: &T) -> &'static str {
        if self.named(listed.name()).len() > 1 { self.path(listed) } else { listed.name() }
    }

    /// The name that `unknown` is probably a misspelling of.
    #[cfg(feature = "serde")]
    pub(crate) fn suggestion(&self, unknown: &str) -> Option<String> {
        ecs_format::nearest(unknown, self.labels()).map(str::to_owned)
    }

    /// Comparing spellings is a part of `ecs-format`, which only the `serde` feature builds.
    #[cfg(not(feature = "serde"))]
    pub(crate) fn suggestion(&self, _unknown: &str) -> Option<String> {
        None
    }

    /// The short name of each type.
    #[cfg(feature = "serde")]
    pub(crate) fn labels(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.types.iter().map(|listed| listed.name())
    }
}
