//! Helpers that know nothing of entities or components.

pub(crate) mod cpu;
pub(crate) mod names;
pub(crate) mod panics;
pub(crate) mod tuples;
pub(crate) mod workers;
