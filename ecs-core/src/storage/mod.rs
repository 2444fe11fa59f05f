//! Layer 2: where values live. It knows no rules, and is safe to call in any order.

#[cfg(feature = "serde")]
pub(crate) mod assembly;
pub(crate) mod change_log;
pub(crate) mod column;
pub(crate) mod contents;
mod copies;
pub(crate) mod loose;
pub(crate) mod marks;
pub(crate) mod moves;
pub(crate) mod regroup;
pub(crate) mod resources;
pub(crate) mod staging;
pub(crate) mod table;
pub(crate) mod tables;
pub(crate) mod transition;
