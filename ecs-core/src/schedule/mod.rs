//! Running many systems, frame after frame, with one result on any number of threads.
//!
//! `builder` gathers the systems, and `building` checks them and sorts them by `stage_order` and `order`. A `frame` runs
//! each `stage` in one or more `passes`, and each pass is cut into segments at the points where commands apply. Within a
//! segment, `overlap` may run side by side the systems that the `graph` leaves unordered. `stepping` goes through the same
//! frame a system at a time.

pub(crate) mod builder;
mod building;
mod chart;
#[cfg(feature = "serde")]
pub(crate) mod checkpoints;
pub(crate) mod config;
mod control;
pub(crate) mod describing;
pub(crate) mod discovery;
pub(crate) mod frame;
mod graph;
mod names;
mod order;
#[cfg(feature = "parallel")]
mod overlap;
mod passes;
pub(crate) mod scheduled;
pub(crate) mod stage;
mod stage_order;
pub(crate) mod stepping;
mod timing;
mod warnings;
