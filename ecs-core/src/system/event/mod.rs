//! Events: what one is, and the queue of those that have been sent. One kind of queue serves a world and a `Mediator`.

pub(crate) mod backlog;
pub(crate) mod buffer;
pub(crate) mod definition;
pub(crate) mod mediator;
pub(crate) mod queue;
pub(crate) mod registration;
mod sending;
