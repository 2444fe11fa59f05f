//! The list of entities that a batch made.
//!
//! The list is some entities that are stored one by one, followed by a range of slots that had never been used. The
//! entities in those are all of the first generation, so the range alone describes them.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::Range;

use super::id::Entity;

/// The entities of a [`spawn_batch`](crate::World::spawn_batch), in order.
///
/// It is its own iterator, and [`iter`](Self::iter) reads it without using it up. Entities in new
/// slots take no memory here.
#[derive(Clone, Default)]
pub struct Entities {
    /// The first part of the list.
    listed: Vec<Entity>,
    /// The rest of the list: slots that each hold their first entity.
    fresh: Range<u32>,
    /// The positions in the list that iteration has yet to give.
    left: Range<usize>,
}

impl Entities {
    /// Appends these entities.
    pub(crate) fn extend_listed(&mut self, entities: &[Entity]) {
        if !entities.is_empty() {
            self.list_fresh();
            self.listed.extend_from_slice(entities);
            self.left.end += entities.len();
        }
    }

    /// Appends the first entity of each of `slots`.
    pub(crate) fn extend_fresh(&mut self, slots: Range<u32>) {
        if self.fresh.end != slots.start {
            self.list_fresh();
            self.fresh.start = slots.start;
        }
        self.fresh.end = slots.end;
        self.left.end += slots.len();
    }

    /// Moves the entities of `fresh` to `listed`, so that others can follow them.
    fn list_fresh(&mut self) {
        self.listed.extend(self.fresh.by_ref().map(Entity::first_in));
    }

    #[inline]
    fn at(&self, position: usize) -> Entity {
        match position.checked_sub(self.listed.len()) {
            None => self.listed[position],
            Some(offset) => Entity::first_in(self.fresh.start + offset as u32),
        }
    }

    /// The entity at `index`, if the list is that long.
    pub fn get(&self, index: usize) -> Option<Entity> {
        self.left.clone().nth(index).map(|position| self.at(position))
    }

    /// Whether the list is empty.
    pub fn is_empty(&self) -> bool {
        self.left.is_empty()
    }

    /// The entities, in order.
    pub fn iter(&self) -> EntitiesIter<'_> {
        EntitiesIter { list: self, left: self.left.clone() }
    }
}

/// Iterates a borrowed [`Entities`].
#[derive(Clone, Debug)]
pub struct EntitiesIter<'a> {
    list: &'a Entities,
    left: Range<usize>,
}

macro_rules! iterate_positions {
    ($Type:ty $(, $list:ident)?) => {
        impl Iterator for $Type {
            type Item = Entity;

            #[inline]
            fn next(&mut self) -> Option<Entity> {
                self.left.next().map(|position| self$(.$list)?.at(position))
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.left.size_hint()
            }
        }

        impl DoubleEndedIterator for $Type {
            fn next_back(&mut self) -> Option<Entity> {
                self.left.next_back().map(|position| self$(.$list)?.at(position))
            }
        }

        impl ExactSizeIterator for $Type {}
        impl FusedIterator for $Type {}
    };
}
iterate_positions!(Entities);
iterate_positions!(EntitiesIter<'_>, list);

impl<'a> IntoIterator for &'a Entities {
    type Item = Entity;
    type IntoIter = EntitiesIter<'a>;

    fn into_iter(self) -> EntitiesIter<'a> {
        self.iter()
    }
}

impl fmt::Debug for Entities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
