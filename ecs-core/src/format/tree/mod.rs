//! Values as a file spells them, and reading a type from layers of those.

mod access;
pub(crate) mod amends;
pub(crate) mod node;
pub(crate) mod reading;
pub(crate) mod typed;
