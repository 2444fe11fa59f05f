//! The parts of a world that own their state.
//!
//! Those that hold user code to run on the world are generic over it, as `W`, so they cannot reach into it.

pub(crate) mod cascade;
pub(crate) mod commands;
pub(crate) mod entity_observers;
pub(crate) mod observers;
pub(crate) mod pending;
pub(crate) mod topic;
pub(crate) mod watches;
