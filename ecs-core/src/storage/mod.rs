//! Where component values and resources live.
//!
//! Nothing here tells anyone of a change, or looks at what a value says. The calls that it offers to other layers
//! are safe in any order: those that are misused panic.

pub(crate) mod change_log;
pub(crate) mod column;
pub(crate) mod contents;
pub(crate) mod invariants;
pub(crate) mod metadata;
pub(crate) mod moves;
pub(crate) mod planning;
pub(crate) mod regroup;
pub(crate) mod resources;
pub(crate) mod rows;
pub(crate) mod staging;
pub(crate) mod store;
pub(crate) mod subscriber;
pub(crate) mod table;
pub(crate) mod transition;
pub(crate) mod value;
