//! Ways for a person to see what is in a world.

pub(crate) mod entity;
pub(crate) mod stats;
