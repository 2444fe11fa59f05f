//! Templates: kinds of entity that are defined at run time, in code or in files. `archetype` has the kinds that are
//! defined by a struct.
//!
//! A template holds component values and named children, which are templates too. Spawning it makes an *instance*:
//! a *root* entity and one more for each descendant, each with clones of the values. The entity that a child belongs
//! to is its *owner*; a *parent* is always a template that another inherits from. A value may name another entity of
//! the instance by a *placeholder*, such as `@owner`, which becomes an id when the instance is spawned.

pub(crate) mod archetype;
pub(crate) mod cloneable;
mod copying;
#[cfg(feature = "serde")]
mod fields;
#[cfg(feature = "serde")]
pub(crate) mod files;
mod instance;
mod named_list;
pub(crate) mod recipe;
mod spawn;
#[cfg(feature = "serde")]
mod through_serde;
pub(crate) mod value;
