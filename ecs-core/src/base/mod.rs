//! Helpers that know nothing of entities or components.

pub(crate) mod cpu;
pub(crate) mod erased;
pub(crate) mod lazy;
pub(crate) mod names;
pub(crate) mod panics;
pub(crate) mod slot_map;
pub(crate) mod slot_set;
pub(crate) mod tuples;
pub(crate) mod workers;
