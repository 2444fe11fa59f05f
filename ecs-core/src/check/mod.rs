//! The checks of a system that the compiler runs, by constant evaluation, which can word a whole sentence.
//!
//! Types are compared by a hash, which is blind to generic arguments. The checks refuse only what is certainly
//! wrong, and the world checks everything again by real type, so safety never rests on them.

pub(crate) mod message;
pub(crate) mod order;
pub(crate) mod overlap;
pub(crate) mod signature;
pub(crate) mod term;
