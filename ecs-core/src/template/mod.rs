//! Kinds of entity that are made at run time, in code or from files.

pub(crate) mod archetype;
pub(crate) mod cloneable;
mod copying;
#[cfg(feature = "serde")]
mod fields;
#[cfg(feature = "serde")]
pub(crate) mod files;
pub(crate) mod original;
pub(crate) mod recipe;
mod spawn;
