//! Ways for a person to see what is in a world. They only read it, and their results borrow nothing from it.

pub(crate) mod entity;
pub(crate) mod stats;
