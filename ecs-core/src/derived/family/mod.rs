//! Sets of entities that are defined by their components and the values of those.

pub(crate) mod invariants;
pub(crate) mod matcher;
pub(crate) mod members;
pub(crate) mod membership;
pub(crate) mod name;
pub(crate) mod named;
mod parse;
pub(crate) mod tracked;
pub(crate) mod value_filter;
