//! Saves in JSON and RON. `docs/save-format.md` has their layout.
//!
//! A save is written one entity at a time, and can be verified as it is written, so neither step holds a tree of the
//! whole. It is read from such a tree, since the header and every id must be known before the first value.

mod layout;
pub(super) mod read;
pub(super) mod verify;
pub(super) mod write;
