//! System parameters: how each borrows its part of the world. `source` has the protocol that they all follow.

pub(crate) mod events;
pub(crate) mod fields;
pub(crate) mod inbox;
pub(crate) mod lookups;
pub(crate) mod non_send;
pub(crate) mod optional;
pub(crate) mod own;
pub(crate) mod resource;
pub(crate) mod row;
pub(crate) mod set;
pub(crate) mod setup;
pub(crate) mod source;
pub(crate) mod whole;
mod wrapper;
