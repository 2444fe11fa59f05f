//! State that is derived from component values: links, families and indexes.
//!
//! The world tells it of structural changes at once. Plain writes reach links and families through the change log,
//! either when somebody reads them or at the next sync. An indexed component is immutable, so it has no plain writes.

pub(crate) mod by_component;
pub(crate) mod copy;
pub(crate) mod family;
pub(crate) mod groups;
pub(crate) mod index;
pub(crate) mod links;
pub(crate) mod state;
pub(crate) mod value_rules;
