//! An ordered list of items with distinct names, where each change by name takes amortised constant time.
//!
//! A removed item leaves a vacant slot, and the list is compacted once most of its slots are vacant. The index by name
//! is built by the first change that needs it, so it is either empty or has every item.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashMap;

#[derive(Clone)]
pub(super) struct NamedList<T> {
    slots: VecDeque<Option<(Arc<str>, T)>>,
    /// How many slots have an item.
    len: usize,
    /// By name, the number of the item's slot. Slots are numbered in order from `first_number`, with wrapping, so that
    /// adding one at the front changes no other's number.
    index: HashMap<Arc<str>, usize>,
    first_number: usize,
}

impl<T> Default for NamedList<T> {
    fn default() -> Self {
        Self::from_distinct([])
    }
}

impl<T> NamedList<T> {
    /// A list of items whose names all differ.
    pub(super) fn from_distinct(items: impl IntoIterator<Item = (Arc<str>, T)>) -> Self {
        let slots: VecDeque<_> = items.into_iter().map(Some).collect();
        Self { len: slots.len(), slots, index: HashMap::default(), first_number: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = (&Arc<str>, &T)> {
        self.slots.iter().flatten().map(|(name, item)| (name, item))
    }

    /// Takes every item out, in order.
    pub(super) fn take_all(&mut self) -> impl Iterator<Item = T> {
        self.len = 0;
        self.index.clear();
        self.slots.drain(..).flatten().map(|(_, item)| item)
    }

    /// Replaces the item of this name where it stands and returns it, or else adds `item` at the end.
    pub(super) fn insert(&mut self, name: Arc<str>, item: T) -> Option<T> {
        self.build_index();
        let next_number = self.first_number.wrapping_add(self.slots.len());
        let number = *self.index.entry(name.clone()).or_insert(next_number);
        if number == next_number {
            self.slots.push_back(None);
            self.len += 1;
        }
        self.slot(number).replace((name, item)).map(|(_, replaced)| replaced)
    }

    /// Adds an item at the front. No other may have its name.
    pub(super) fn push_front(&mut self, name: Arc<str>, item: T) {
        self.build_index();
        self.first_number = self.first_number.wrapping_sub(1);
        let namesake = self.index.insert(name.clone(), self.first_number);
        debug_assert!(namesake.is_none());
        self.slots.push_front(Some((name, item)));
        self.len += 1;
    }

    pub(super) fn remove(&mut self, name: &str) -> Option<T> {
        self.build_index();
        let number = self.index.remove(name)?;
        let (_, item) = self.slot(number).take().expect("the index has no vacant slot");
        self.len -= 1;
        if self.len < self.slots.len() / 2 {
            self.slots.retain(Option::is_some);
            self.index = HashMap::default();
        }
        Some(item)
    }

    fn slot(&mut self, number: usize) -> &mut Option<(Arc<str>, T)> {
        &mut self.slots[number.wrapping_sub(self.first_number)]
    }

    fn build_index(&mut self) {
        if self.index.len() == self.len {
            return;
        }
        self.index.reserve(self.len);
        for (position, slot) in self.slots.iter().enumerate() {
            if let Some((name, _)) = slot {
                self.index.insert(name.clone(), self.first_number.wrapping_add(position));
            }
        }
    }
}
