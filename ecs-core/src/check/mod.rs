//! The checks of a system that the compiler runs. They use constant evaluation, which, unlike a trait bound, can put a
//! whole error message together.
//!
//! Types are compared by a hash, which ignores generic arguments. The checks refuse only what is certainly wrong, and
//! the world checks everything again by real type, so safety never rests on them.

pub(crate) mod message;
pub(crate) mod order;
pub(crate) mod overlap;
pub(crate) mod param;
pub(crate) mod signature;
pub(crate) mod stages;
pub(crate) mod term;
