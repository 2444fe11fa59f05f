//! The types that can name entities, and how a component describes its fields of those types.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::BuildHasher;

use super::entity::Entity;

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

/// What happens to a link's holder when its target dies, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OnDead {
    /// The field drops the link.
    Clear,
    /// The component or resource goes.
    Remove,
    /// The entity goes.
    Despawn,
}

/// One `#[entity_link]` field.
#[derive(Clone, Copy)]
pub struct LinkField {
    /// Its name or number. Variants of an enum may share one.
    pub name: &'static str,
    /// `None` under `policy = check_source`, which does not follow the target.
    pub on_dead: Option<OnDead>,
    /// [`EntityLinks::SINGLE`].
    pub single: bool,
    /// Whether a loop is refused.
    pub acyclic: bool,
    /// Whether a new source displaces the old.
    pub exclusive: bool,
}

/// The link fields of a component or a resource, which are known by their place in `LINKS`.
/// `Of` tells the two apart, for a type that is both.
pub trait LinkFields<Of> {
    /// Every field that is not skipped.
    const LINKS: &'static [LinkField] = &[];

    /// Calls `visit` with each field and each entity that it names.
    fn for_each_link(&self, _visit: &mut impl FnMut(u16, Entity)) {}

    /// [`EntityLinks::update_links`] on one field, if the value has that field now.
    fn update_field(&mut self, _field: u16, _update: &mut impl FnMut(Entity) -> Option<Entity>) -> bool {
        true
    }
}
