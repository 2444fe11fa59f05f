//! Changes that systems ask for now and that the world makes later.

pub(crate) mod commands;
pub(crate) mod deferred;
