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

    /// Calls `visit` with each entity that it names.
    fn for_each_link(&self, visit: &mut dyn FnMut(Entity));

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

/// Implements the trait for containers, given how to list the entities and how to update them.
macro_rules! containers {
    ($([$($generics:tt)*] $Container:ty { $($constant:item)* }
        $elements:ident, |$this:ident, $update:ident| $body:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> EntityLinks for $Container {
            $($constant)*

            #[inline]
            fn for_each_link(&self, visit: &mut dyn FnMut(Entity)) {
                self.$elements().for_each(|element| element.for_each_link(visit));
            }

            #[inline]
            fn update_links(&mut self, $update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
                let $this = self;
                $body
            }
        }
    )*};
}

/// Takes out the entries whose keys change, and puts back those that get a new key.
macro_rules! rekey {
    ($this:ident, $update:ident, ($($range:tt)*), |$key:ident $(, $_value:tt)?| $entry:pat => $new:ident => $renewed:expr) => {{
        let mut keys = Vec::new();
        let changes = |$key: &Entity $(, $_value: &mut V)?| {
            let updated = $update(*$key);
            keys.extend((updated != Some(*$key)).then_some(updated));
            updated != Some(*$key)
        };
        let taken: Vec<_> = $this.extract_if($($range)* changes).collect();
        $this.extend(taken.into_iter().zip(keys).filter_map(|($entry, key)| key.map(|$new| $renewed)));
        true
    }};
}

containers! {
    [T: EntityLinks] Option<T> { const SINGLE: bool = T::SINGLE; } iter, |this, update| {
        this.take_if(|value| !value.update_links(update));
        true
    };
    [T: EntityLinks, const N: usize] [T; N] { const CLEARABLE: bool = T::CLEARABLE; } iter, |this, update| {
        this.iter_mut().fold(true, |all, element| element.update_links(update) & all)
    };
    [T: EntityLinks] Vec<T> {} iter, |this, update| {
        this.retain_mut(|element| element.update_links(update));
        true
    };
    [T: EntityLinks] VecDeque<T> {} iter, |this, update| {
        this.retain_mut(|element| element.update_links(update));
        true
    };
    [] BTreeSet<Entity> {} iter, |this, update| rekey!(this, update, (..,), |key| _ => new => new);
    [S: BuildHasher] HashSet<Entity, S> {} iter, |this, update| rekey!(this, update, (), |key| _ => new => new);
    [V] BTreeMap<Entity, V> {} keys, |this, update| rekey!(this, update, (..,), |key, _| (_, value) => new => (new, value));
    [V, S: BuildHasher] HashMap<Entity, V, S> {} keys, |this, update| {
        rekey!(this, update, (), |key, _| (_, value) => new => (new, value))
    };
}

#[diagnostic::do_not_recommend]
impl<T: EntityLinks> EntityLinks for Box<T> {
    const CLEARABLE: bool = T::CLEARABLE;

    fn for_each_link(&self, visit: &mut dyn FnMut(Entity)) {
        T::for_each_link(self, visit);
    }

    fn update_links(&mut self, update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
        T::update_links(self, update)
    }
}
