//! A link field that names one entity, as a type.

use super::info::Component;
use super::link_fields::single_link;
use crate::entity::id::Entity;

/// A link to one entity, for [`Via`](crate::Via), [`Nearest`](crate::Nearest) and `#[system(down = ..)]`. It is a
/// component with one `#[entity_link]` field, or the type that `#[entity_link(name = ..)]` makes for a field.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a link: name a component with one `#[entity_link]` field, or give a field a type of its own with `#[entity_link(name = AimsAt)]`",
    label = "not a link"
)]
pub trait SingleLink: 'static {
    /// The component that has the field.
    type Holder: Component;

    /// The field's place among the holder's links.
    #[doc(hidden)]
    const LINK_NUMBER: u16 = 0;
}

/// The entity that the field names. This runs the user's `EntityLinks`, which need not keep any promise.
#[inline(always)]
pub(crate) fn target_of<L: SingleLink>(holder: &L::Holder) -> Option<Entity> {
    Entity::from_bits(single_link(holder, L::LINK_NUMBER)?)
}
