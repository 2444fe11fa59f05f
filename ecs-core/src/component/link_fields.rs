//! How a component or a resource describes its `#[entity_link]` fields.

use crate::entity::id::Entity;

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
