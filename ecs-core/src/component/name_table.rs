//! Registered types of one kind, by name.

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
    pub(super) types: Vec<&'static T>,
    by_name: BTreeMap<String, Vec<&'static T>>,
    by_number: Vec<Option<&'static T>>,
}

impl<T: NamedType> NameTable<T> {
    /// `types` are in their stable order. One may be there twice.
    pub(crate) fn new(mut types: Vec<&'static T>) -> Self {
        let (mut by_name, mut by_number) = (BTreeMap::<_, Vec<&T>>::new(), Vec::<Option<&T>>::new());
        types.retain(|&listed| get_or_grow(&mut by_number, listed.number()).replace(listed).is_none());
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

    /// Those that have this name, alias or path.
    pub(crate) fn named(&self, name: &str) -> &[&'static T] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub(crate) fn numbered(&self, number: usize) -> Option<&'static T> {
        *self.by_number.get(number)?
    }

    /// The name that finds it alone: its own, or else its path.
    #[cfg(feature = "serde")]
    pub(crate) fn label(&self, listed: &'static T) -> &'static str {
        if self.named(listed.name()).len() > 1 { listed.path() } else { listed.name() }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn labels(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.types.iter().map(|listed| listed.name())
    }
}
