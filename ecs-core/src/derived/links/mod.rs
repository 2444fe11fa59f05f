//! Who names whom: the reverse side of entity links.
//!
//! A *source* is an entity whose link field names a *target*. For each component type, the `graph` has the links as of
//! the last sync, from both sides. The `store` keeps the graph in step with the values, and says what changed. Readers
//! `walk` the graph together with an `overlay` of the plain writes since, so they are never stale and change nothing.

pub(crate) mod change;
pub(crate) mod comparison;
pub(crate) mod graph;
pub(crate) mod incoming;
pub(crate) mod invariants;
pub(crate) mod link_list;
pub(crate) mod ops;
pub(crate) mod outgoing;
mod overlay;
pub(crate) mod reconcile;
pub(crate) mod resources;
pub(crate) mod store;
pub(crate) mod transfer;
pub(crate) mod walk;
