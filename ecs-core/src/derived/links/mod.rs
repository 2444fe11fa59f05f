//! Who names whom: the reverse side of entity links.

pub(crate) mod graph;
pub(crate) mod ops;
mod overlay;
pub(crate) mod resources;
pub(crate) mod store;
pub(crate) mod transfer;
pub(crate) mod walk;
