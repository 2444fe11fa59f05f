//! The world: its private state, and the one path by which that changes.
//!
//! `state` has the struct, and `parts` the things that it is made of, none of which knows `World`. `lifecycle` is what
//! happens around a change. The other files are its API: typed calls for users, and for the layers above, `by_id`,
//! `group`, `transfer`, `loading` and `cell`. No field of a world can be reached from outside this folder.

pub(crate) mod builder;
pub(crate) mod by_id;
pub(crate) mod cell;
pub(crate) mod disabling;
pub(crate) mod families;
pub(crate) mod group;
pub(crate) mod hooks;
pub(crate) mod invariants;
pub(crate) mod lifecycle;
#[cfg(feature = "serde")]
pub(crate) mod loading;
mod moving;
pub(crate) mod parts;
pub(crate) mod relations;
mod removals;
pub(crate) mod resources;
mod shrinking;
pub(crate) mod state;
pub(crate) mod structure;
pub(crate) mod transfer;
