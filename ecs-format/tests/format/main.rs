//! Tests of the public API, as one binary. Each module is one area of behaviour, and `support` has what they share.

mod binary_bytes;
mod binary_refusals;
mod binary_round_trips;
mod generated;
mod layer_faults;
mod layer_merging;
mod long_values;
mod names;
mod other_crates;
mod parse_faults;
mod ron_syntax;
mod support;
mod text;
mod untyped;
