//! Functions that run when something happens. An observer is a system whose first parameter is an event.

pub(crate) mod events;
pub(crate) mod install;
pub(crate) mod targeted;
