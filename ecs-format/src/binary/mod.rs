//! The binary encoding: each value is a one-byte [`tag`], followed by its bytes. Numbers are little-endian.
//!
//! It describes itself, so that a changed type is noticed, and `flatten` and tagged enums work.
//!
//! The names of fields and variants are not in the bytes, but in a table of *shapes* that is kept beside them. A shape
//! is a list of names. Shape 0 is empty, and each entry of the table defines the next shape as an earlier shape and
//! one more name. After a struct with the fields `x` and `y`, and a variant `Idle`, the table is:
//!
//! | Shape | Entry | Names |
//! |--:|---|---|
//! | 1 | `(0, "x")` | `x` |
//! | 2 | `(1, "y")` | `x`, `y` |
//! | 3 | `(0, "Idle")` | `Idle` |
//!
//! The bytes give only the number of the shape: 2 for the struct, and 3 for the variant.

mod access;
mod deserialize;
mod like_text;
pub(crate) mod print;
pub(crate) mod reader;
mod serialize;
mod tag;
pub(crate) mod untyped;
pub(crate) mod writer;

use crate::fault::Fault;

/// How deep values may nest. The readers recurse, so they need a limit; the writer refuses what they would.
pub(crate) const MAX_DEPTH: usize = 100;

#[cold]
pub(crate) fn too_deep() -> Fault {
    Fault::new(format_args!("it is nested more than {MAX_DEPTH} deep"))
}
