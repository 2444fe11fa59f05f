//! JSON and RON. One parser reads both, since they have one shape and differ only in spelling.

pub(crate) mod file;
pub(crate) mod number;
mod parse;
pub(crate) mod print;
mod scan;

/// How deep brackets may nest: enough for any value that a tape can hold.
const MOST_NESTING: usize = 256;

/// The keys under which an object spells what JSON has no word for.
const FLOAT_KEY: &str = "$float";
pub(crate) const SOME_KEY: &str = "$some";
