//! JSON and RON. One parser reads both, since they have one shape and differ only in spelling.
//!
//! Text is parsed into a tree and printed from one. Nothing here knows the type of a value.

pub(crate) mod file;
pub(crate) mod number;
mod parse;
pub(crate) mod print;
mod scan;
pub(crate) mod spell;
mod strings;

/// How deep brackets may nest: enough for any value that the binary encoding can hold, unless it has exact spellings.
const MAX_NESTING: usize = 256;

/// The only key of an object that spells an infinity or a NaN, as in `{"$float": "inf"}`.
pub(crate) const FLOAT_KEY: &str = "$float";

/// The only key of an object that spells `Some` where JSON could not tell it from `None`, as in `{"$some": null}`.
pub(crate) const SOME_KEY: &str = "$some";
