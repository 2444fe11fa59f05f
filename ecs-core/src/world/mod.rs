//! Layer 4: the world, the one path by which it changes, and the functions that run on it.

pub(crate) mod builder;
pub(crate) mod command;
mod disabling;
pub(crate) mod event;
pub(crate) mod families;
pub(crate) mod group;
pub(crate) mod lifecycle;
pub(crate) mod observer;
pub(crate) mod param;
pub(crate) mod relations;
pub(crate) mod resources;
pub(crate) mod state;
pub(crate) mod structure;
pub(crate) mod system;
pub(crate) mod time;
pub(crate) mod update;
