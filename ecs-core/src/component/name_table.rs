//! Finds the registered types of one kind, such as components, by name or by number.
//!
//! A type can be found by its short name, by each of its aliases, and by its full path. Several types may share a name,
//! so a lookup gives all that have it.

use std::collections::BTreeMap;

use crate::util::grow::get_or_grow;

/// A registered type.
pub(crate) trait NamedType: 'static {
    /// Its dense number.
    fn number(&self) -> usize;
    fn name(&self) -> &str;
    fn path(&self) -> &'static str;
    fn aliases(&self) -> impl Iterator<Item = String>;
}

#[derive(Debug)]
pub(crate) struct NameTable<T: 'static> {
    /// Each type once, in the stable order.
    pub(super) types: Vec<&'static T>,
    by_name: BTreeMap<String, Vec<&'static T>>,
    by_number: Vec<Option<&'static T>>,
}

impl<T: NamedType> NameTable<T> {
    /// `types` are in their stable order. Of a type that is there twice, the first entry is kept.
    pub(crate) fn new(mut types: Vec<&'static T>) -> Self {
        let mut by_number: Vec<Option<&T>> = Vec::new();
        types.retain(|&listed| {
            let previous = get_or_grow(&mut by_number, listed.number()).replace(listed);
            previous.is_none()
        });
        let mut by_name: BTreeMap<String, Vec<&T>> = BTreeMap::new();
        for &listed in &types {
            for name in listed.aliases().chain([listed.name().to_owned(), listed.path().to_owned()]) {
                let entries = by_name.entry(name).or_default();
                if entries.last().is_none_or(|last| last.number() != listed.number()) {
                    entries.push(listed);
                }
            }
        }
        Self { types, by_name, by_number }
    }

    /// The types that have this name, alias or path.
    pub(crate) fn named(&self, name: &str) -> &[&'static T] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub(crate) fn numbered(&self, number: usize) -> Option<&'static T> {
        *self.by_number.get(number)?
    }

    /// The name under which to write the type to a file: its short name, or its path if another type shares that name.
    #[cfg(feature = "serde")]
    pub(crate) fn label(&self, listed: &'static T) -> &'static str {
        if self.named(listed.name()).len() > 1 { listed.path() } else { listed.name() }
    }

    /// The short name of each type.
    #[cfg(feature = "serde")]
    pub(crate) fn labels(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.types.iter().map(|listed| listed.name())
    }
}
