//! Functions that run on a world, and what they take: parameters, commands, events, observers and time.
//!
//! It all stands on the world's API. What it must keep for each world, such as events and clocks, is kept as the
//! world's attachments.

pub(crate) mod command;
pub(crate) mod event;
pub(crate) mod function;
pub(crate) mod observer;
pub(crate) mod param;
pub(crate) mod progress;
pub(crate) mod time;
pub(crate) mod update;
