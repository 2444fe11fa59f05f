//! Saves in JSON and RON. `docs/save-format.md` has their layout.
//!
//! A save is written one value at a time, and each is checked as it is written, so there is never a tree of the
//! whole. It is read from such a tree, since the header and every id must be known before the first value.

mod layout;
pub(super) mod read;
pub(crate) mod values;
pub(super) mod write;
