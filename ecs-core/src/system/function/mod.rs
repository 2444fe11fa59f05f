//! Calling a function with system parameters: once, for each entity, or on several threads.
//!
//! A macro writes a constant `descriptor` of the function, which makes a `description`. `validate` checks its
//! parameters, and an `instance` joins it to one world. The instance calls it through a `runner`, which knows the
//! parameters' types.

pub(crate) mod closure;
pub(crate) mod condition;
pub(crate) mod declared;
pub(crate) mod description;
pub(crate) mod descriptor;
mod entity_call;
pub(crate) mod instance;
pub(crate) mod list;
pub(crate) mod method;
mod ordered;
pub(crate) mod output;
pub(crate) mod placement;
pub(crate) mod run_once;
pub(crate) mod runner;
pub(crate) mod validate;
