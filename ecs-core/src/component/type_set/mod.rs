//! Sets of component types that the trait solver can compute with, to check a bundle's rules under `cargo check`.
//!
//! A generic call such as `spawn` is all that the compiler sees of a bundle, so the check has to be a trait bound.
//! Types are compared by a hash, which ignores generic arguments. The check refuses only what is certainly wrong, and
//! the world checks again by real type, so safety never rests on it.

pub(crate) mod answer;
pub(crate) mod key;
pub(crate) mod set;
pub(crate) mod type_hash;
pub(crate) mod verdict;
