//! Containers, CPU paths, threads and panics. Nothing here knows of entities or components.

pub(crate) mod bit_set;
pub(crate) mod buffers;
pub(crate) mod closures;
pub(crate) mod const_for;
pub(crate) mod cpu;
pub(crate) mod erased;
pub(crate) mod grow;
pub(crate) mod names;
pub(crate) mod paged;
pub(crate) mod panics;
pub(crate) mod revision;
pub(crate) mod sealed;
pub(crate) mod sorted_set;
pub(crate) mod static_ref;
pub(crate) mod tuples;
pub(crate) mod type_cache;
pub(crate) mod type_map;
pub(crate) mod unshared;
pub(crate) mod words;
pub(crate) mod workers;
