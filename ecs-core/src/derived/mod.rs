//! State that is derived from component values: links, families and indexes.
//!
//! The world tells it of structural changes at once. Plain writes reach it through the change log, either when
//! somebody reads it or at the next sync.

pub(crate) mod by_component;
pub(crate) mod copy;
pub(crate) mod family;
pub(crate) mod index;
pub(crate) mod links;
pub(crate) mod state;
pub(crate) mod value_rules;
