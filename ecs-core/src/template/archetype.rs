//! Archetypes: kinds of entity that are defined by a type, so that the compiler checks their rules.
//!
//! The items other than the trait `Archetype` are for the code that its derive writes.

use crate::component::bundle::{Bundle, Spawnable};
use crate::derived::family::matcher::Matcher;

/// A [`Bundle`] that makes a whole entity. Implement it with [`#[derive(Archetype)]`](macro@crate::Archetype).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an archetype: add `#[derive(Archetype)]` to it",
    label = "not an archetype"
)]
pub trait Archetype: Bundle {
    /// Matches the entities that have all its components, and so those of the archetypes that extend it.
    fn matcher() -> Matcher {
        Matcher::new().all::<Self>()
    }
}

/// Fails to compile unless `B` makes a valid entity.
pub const fn expect_whole<B: Spawnable>() {}

/// `Default`, under a name that has its own error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `Default`: give this field `#[archetype(default = ..)]` or `#[archetype(argument)]`",
    label = "`new` has no value for this"
)]
pub trait FieldDefault {
    /// The default.
    fn make() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> FieldDefault for T {
    fn make() -> Self {
        T::default()
    }
}
