//! Events that users define and queue. One queue serves a world and a `Mediator` alike.

pub(crate) mod backlog;
pub(crate) mod mediator;
pub(crate) mod queue;
mod sending;
