//! Running many systems, frame after frame, with one result on any number of threads.

pub(crate) mod builder;
mod chart;
pub(crate) mod config;
pub(crate) mod discovery;
pub(crate) mod frame;
mod graph;
mod order;
#[cfg(feature = "parallel")]
mod overlap;
pub(crate) mod scheduled;
mod stage;
