//! The types that can be an `#[entity_link]` field, and how each lists and drops the entities that it names.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::BuildHasher;

use super::id::Entity;

/// A type that can be an `#[entity_link]` field.
///
/// [`Entity`] has it, and so have `Option`, `Box`, arrays, `Vec` and `VecDeque` of a type that has
/// it, and sets and maps whose keys are entities. Give it to a type of your own with
/// [`#[derive(EntityLinks)]`](macro@crate::EntityLinks), or by hand:
///
/// ```
/// # use ecs_core::prelude::*;
/// struct Threats(Vec<(Entity, f32)>);
///
/// impl EntityLinks for Threats {
///     fn for_each_link(&self, visit: &mut dyn FnMut(Entity)) {
///         self.0.iter().for_each(|&(entity, _)| visit(entity));
///     }
///
///     fn update_links(&mut self, update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
///         self.0.retain_mut(|(entity, _)| entity.update_links(update));
///         true
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot hold entity links: use `Entity` or a standard container of them, or add `#[derive(EntityLinks)]`",
    label = "cannot hold links"
)]
pub trait EntityLinks {
    /// Whether it names at most one entity. Only such a field reports
    /// [`LinkChange::Changed`](crate::LinkChange::Changed).
    const SINGLE: bool = false;

    /// Whether it can drop any of its links, so that `update_links` always returns `true`.
    const CLEARABLE: bool = true;

    /// Whether its links are the keys of sets and maps, so that `remove_entity_key` drops one without reading the rest.
    #[doc(hidden)]
    const KEYED_BY_ENTITY: bool = false;

    /// Calls `visit` with each entity that it names.
    fn for_each_link(&self, visit: &mut dyn FnMut(Entity));

    /// Drops its link to `key`, if it is `KEYED_BY_ENTITY`.
    #[doc(hidden)]
    fn remove_entity_key(&mut self, _key: Entity) {}

    /// Replaces each entity with what `update` gives, and drops the link where that is `None`.
    ///
    /// Returns `false` if it has a link that it should have dropped and cannot. Whatever holds the
    /// value then drops it whole.
    fn update_links(&mut self, update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool;
}

impl EntityLinks for Entity {
    const SINGLE: bool = true;
    const CLEARABLE: bool = false;

    #[inline]
    fn for_each_link(&self, visit: &mut dyn FnMut(Entity)) {
        visit(*self);
    }

    #[inline]
    fn update_links(&mut self, update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
        update(*self).map(|entity| *self = entity).is_some()
    }
}

#[diagnostic::do_not_recommend]
impl<T: EntityLinks> EntityLinks for Option<T> {
    const SINGLE: bool = T::SINGLE;
    const KEYED_BY_ENTITY: bool = T::KEYED_BY_ENTITY;

    fn remove_entity_key(&mut self, key: Entity) {
        if let Some(value) = self {
            value.remove_entity_key(key);
        }
    }

    #[inline]
    fn for_each_link(&self, visit: &mut dyn FnMut(Entity)) {
        if let Some(value) = self {
            value.for_each_link(visit);
        }
    }

    #[inline]
    fn update_links(&mut self, update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
        self.take_if(|value| !value.update_links(update));
        true
    }
}

#[diagnostic::do_not_recommend]
impl<T: EntityLinks> EntityLinks for Box<T> {
    const CLEARABLE: bool = T::CLEARABLE;
    const KEYED_BY_ENTITY: bool = T::KEYED_BY_ENTITY;

    fn remove_entity_key(&mut self, key: Entity) {
        T::remove_entity_key(self, key);
    }

    #[inline]
    fn for_each_link(&self, visit: &mut dyn FnMut(Entity)) {
        T::for_each_link(self, visit);
    }

    #[inline]
    fn update_links(&mut self, update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
        T::update_links(self, update)
    }
}

#[diagnostic::do_not_recommend]
impl<T: EntityLinks, const N: usize> EntityLinks for [T; N] {
    const CLEARABLE: bool = T::CLEARABLE;

    #[inline]
    fn for_each_link(&self, visit: &mut dyn FnMut(Entity)) {
        self.iter().for_each(|element| element.for_each_link(visit));
    }

    #[inline]
    fn update_links(&mut self, update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
        let mut is_whole = true;
        for element in self {
            is_whole &= element.update_links(update);
        }
        is_whole
    }
}

/// Implements the trait for a list, which drops an element whose link cannot be emptied.
macro_rules! list_links {
    ($List:ident) => {
        #[diagnostic::do_not_recommend]
        impl<T: EntityLinks> EntityLinks for $List<T> {
            #[inline]
            fn for_each_link(&self, visit: &mut dyn FnMut(Entity)) {
                self.iter().for_each(|element| element.for_each_link(visit));
            }

            #[inline]
            fn update_links(&mut self, update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
                self.retain_mut(|element| element.update_links(update));
                true
            }
        }
    };
}

list_links!(Vec);
list_links!(VecDeque);

/// Implements the trait for a set or a map, given how to list its keys, take out some entries, and give one a new key.
macro_rules! keyed_links {
    ([$($generics:tt)*] $Container:ty, $keys:ident, |$this:ident, $is_taken:ident| $take:expr, |$entry:pat_param, $key:ident| $renamed:expr) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> EntityLinks for $Container {
            const KEYED_BY_ENTITY: bool = true;

            #[inline]
            fn for_each_link(&self, visit: &mut dyn FnMut(Entity)) {
                self.$keys().for_each(|&key| visit(key));
            }

            fn remove_entity_key(&mut self, key: Entity) {
                self.remove(&key);
            }

            /// Takes out the entries whose keys change, and puts back those that get a new key.
            fn update_links(&mut self, update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
                let mut new_keys = Vec::new();
                let mut $is_taken = |key: Entity| {
                    let new_key = update(key);
                    if new_key != Some(key) {
                        new_keys.push(new_key);
                    }
                    new_key != Some(key)
                };
                let $this = &mut *self;
                let taken: Vec<_> = $take.collect();
                self.extend(taken.into_iter().zip(new_keys).filter_map(|($entry, new_key)| new_key.map(|$key| $renamed)));
                true
            }
        }
    };
}

keyed_links!([] BTreeSet<Entity>, iter, |set, is_taken| set.extract_if(.., |&key| is_taken(key)), |_, key| key);
keyed_links!([S: BuildHasher] HashSet<Entity, S>, iter, |set, is_taken| set.extract_if(|&key| is_taken(key)), |_, key| key);
keyed_links!(
    [V] BTreeMap<Entity, V>, keys,
    |map, is_taken| map.extract_if(.., |&key, _| is_taken(key)),
    |(_, value), key| (key, value)
);
keyed_links!(
    [V, S: BuildHasher] HashMap<Entity, V, S>, keys,
    |map, is_taken| map.extract_if(|&key, _| is_taken(key)),
    |(_, value), key| (key, value)
);
