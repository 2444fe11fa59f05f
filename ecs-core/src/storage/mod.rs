//! Where component values and resources live.
//!
//! Nothing here calls an observer, or looks at what a value says: a write is only noted in the change log. The safe
//! calls that it offers to other layers are sound in any order, and panic if misused. The `unsafe` ones are for those
//! who have claimed what they borrow, as queries have.

pub(crate) mod change_log;
pub(crate) mod column;
pub(crate) mod contents;
pub(crate) mod invariants;
#[cfg(feature = "serde")]
pub(crate) mod loaded;
pub(crate) mod metadata;
pub(crate) mod moves;
pub(crate) mod planning;
pub(crate) mod regroup;
pub(crate) mod resources;
pub(crate) mod room;
pub(crate) mod rows;
pub(crate) mod staging;
pub(crate) mod store;
pub(crate) mod subscriber;
pub(crate) mod table;
pub(crate) mod transition;
pub(crate) mod value;
