//! Running many systems, frame after frame, with one result on any number of threads.
//!
//! `builder` checks the systems and sorts them by `order`. A `frame` runs each `stage`, which is cut into steps at the
//! points where commands apply. Within a step, `overlap` may run side by side the systems that the `graph` leaves
//! unordered.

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
