//! The links in tuples and in a map's values.
//!
//! Those types have no `EntityLinks`, since a blanket impl for maps' values would overlap the one for their keys, and
//! one for tuples could not pass over the parts that are not links. So for a field that spells such a type out, the derive
//! writes a *shape*: a type with the same nesting, whose [`LinkAccess`] reaches the links in it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use super::probe::{Checked, LinkAccess};
use crate::entity::id::Entity;
use crate::entity::links::EntityLinks;
use crate::util::tuples::for_each_tuple;

type Visit<'a> = &'a mut dyn FnMut(Entity);
type Update<'a> = &'a mut dyn FnMut(Entity) -> Option<Entity>;

/// A type's own `EntityLinks` if it `HAS_TRAIT`, and otherwise the `Shape`.
pub struct Spelled<Shape, const HAS_TRAIT: bool>(PhantomData<Shape>);

macro_rules! spelled {
    ([$($generics:tt)*] $has_trait:literal => $Access:ty) => {
        impl<$($generics)*> LinkAccess<T> for Spelled<Shape, $has_trait> {
            const SINGLE: bool = <$Access>::SINGLE;
            const CLEARABLE: bool = <$Access>::CLEARABLE;
            const KEYED: bool = <$Access>::KEYED;
            const HOLDS_LINKS: bool = <$Access>::HOLDS_LINKS;

            #[inline(always)]
            fn for_each_link(field: &T, visit: Visit<'_>) {
                <$Access>::for_each_link(field, visit);
            }

            #[inline(always)]
            fn remove_entity_key(field: &mut T, key: Entity) {
                <$Access>::remove_entity_key(field, key);
            }

            #[inline(always)]
            fn update_links(field: &mut T, update: Update<'_>) -> bool {
                <$Access>::update_links(field, update)
            }
        }
    };
}
spelled!([T: EntityLinks, Shape] true => Checked<T, true>);
spelled!([T, Shape: LinkAccess<T>] false => Shape);

/// The shape of a tuple, from a tuple of shapes.
pub struct InTuple<Shapes>(PhantomData<Shapes>);

/// Pairs a type with its shape, so that one list of names can stand for both.
pub trait Part {
    /// The type.
    type Value;
    /// Its shape.
    type Shape: LinkAccess<Self::Value>;
}

impl<Value, Shape: LinkAccess<Value>> Part for (PhantomData<Value>, Shape) {
    type Value = Value;
    type Shape = Shape;
}

macro_rules! in_tuple {
    () => {};
    ($($T:ident $t:ident),+) => {
        impl<$($T: Part),+> LinkAccess<($($T::Value,)+)> for InTuple<($($T,)+)> {
            const SINGLE: bool = 0 $(+ if $T::Shape::SINGLE { 1 } else { 2 * $T::Shape::HOLDS_LINKS as usize })+ == 1;
            const CLEARABLE: bool = true $(&& $T::Shape::CLEARABLE)+;
            const HOLDS_LINKS: bool = false $(|| $T::Shape::HOLDS_LINKS)+;

            #[inline]
            fn for_each_link(($($t,)+): &($($T::Value,)+), visit: Visit<'_>) {
                $($T::Shape::for_each_link($t, visit);)+
            }

            #[inline]
            fn update_links(($($t,)+): &mut ($($T::Value,)+), update: Update<'_>) -> bool {
                true $(& $T::Shape::update_links($t, update))+
            }
        }
    };
}
for_each_tuple!(in_tuple);

/// Implements a shape that holds any number of one inner shape `S`, given how to iterate and to update them.
macro_rules! container {
    ($Shape:ident for [$($generics:tt)*] $Container:ty, single: $single:expr, clearable: $clearable:expr,
     |$field:ident| $elements:expr, |$update:ident| $updated:expr) => {
        impl<T, S: LinkAccess<T>, $($generics)*> LinkAccess<$Container> for $Shape<S> {
            const SINGLE: bool = $single;
            const CLEARABLE: bool = $clearable;
            const HOLDS_LINKS: bool = S::HOLDS_LINKS;

            #[inline]
            fn for_each_link($field: &$Container, visit: Visit<'_>) {
                $elements.for_each(|element| S::for_each_link(element, visit));
            }

            #[inline]
            fn update_links($field: &mut $Container, $update: Update<'_>) -> bool {
                $updated
            }
        }
    };
}

/// The shape of an `Option`.
pub struct InOption<S>(PhantomData<S>);
/// The shape of a `Box`.
pub struct InBox<S>(PhantomData<S>);
/// The shape of an array.
pub struct InArray<S>(PhantomData<S>);
/// The shape of a `Vec` or a `VecDeque`.
pub struct InList<S>(PhantomData<S>);
/// The shape of a set.
pub struct InSet<S>(PhantomData<S>);

container!(InOption for [] Option<T>, single: S::SINGLE, clearable: true, |field| field.iter(), |update| {
    field.take_if(|value| !S::update_links(value, update));
    true
});
container!(InBox for [] Box<T>, single: false, clearable: S::CLEARABLE, |field| std::iter::once(&**field), |update| {
    S::update_links(field, update)
});
container!(InArray for [const N: usize] [T; N], single: false, clearable: S::CLEARABLE, |field| field.iter(), |update| {
    field.iter_mut().fold(true, |is_whole, element| S::update_links(element, update) & is_whole)
});
container!(InList for [] Vec<T>, single: false, clearable: true, |field| field.iter(), |update| {
    field.retain_mut(|element| S::update_links(element, update));
    true
});
container!(InList for [] VecDeque<T>, single: false, clearable: true, |field| field.iter(), |update| {
    field.retain_mut(|element| S::update_links(element, update));
    true
});

/// Takes all the elements out, and puts back those that keep their links. An element of a set cannot change in place.
macro_rules! in_set {
    ([$($generics:tt)*] $Set:ty, |$field:ident| $drain:expr) => {
        impl<S: LinkAccess<T>, $($generics)*> LinkAccess<$Set> for InSet<S> {
            const HOLDS_LINKS: bool = S::HOLDS_LINKS;

            fn for_each_link(field: &$Set, visit: Visit<'_>) {
                field.iter().for_each(|element| S::for_each_link(element, visit));
            }

            fn update_links($field: &mut $Set, update: Update<'_>) -> bool {
                let mut elements = Vec::from_iter($drain);
                elements.retain_mut(|element| S::update_links(element, update));
                $field.extend(elements);
                true
            }
        }
    };
}
in_set!([T: Ord] BTreeSet<T>, |set| std::mem::take(set));
in_set!([T: Eq + Hash, H: BuildHasher] HashSet<T, H>, |set| set.drain());

/// The shape of a map, from those of its keys and its values. An entry goes if either has a link that it cannot drop.
pub struct InMap<Keys, Values>(PhantomData<(Keys, Values)>);

macro_rules! in_map {
    ([$($generics:tt)*] $Map:ty, |$field:ident| $drain:expr) => {
        impl<V, Keys: LinkAccess<K>, Values: LinkAccess<V>, $($generics)*> LinkAccess<$Map> for InMap<Keys, Values> {
            const HOLDS_LINKS: bool = Keys::HOLDS_LINKS || Values::HOLDS_LINKS;

            #[inline]
            fn for_each_link(field: &$Map, visit: Visit<'_>) {
                for (key, value) in field {
                    Keys::for_each_link(key, visit);
                    Values::for_each_link(value, visit);
                }
            }

            fn update_links($field: &mut $Map, update: Update<'_>) -> bool {
                if Keys::HOLDS_LINKS {
                    let mut entries = Vec::from_iter($drain);
                    entries.retain_mut(|(key, _)| Keys::update_links(key, update));
                    $field.extend(entries);
                }
                $field.retain(|_, value| Values::update_links(value, update));
                true
            }
        }
    };
}
in_map!([K: Ord] BTreeMap<K, V>, |map| std::mem::take(map));
in_map!([K: Eq + Hash, H: BuildHasher] HashMap<K, V, H>, |map| map.drain());
