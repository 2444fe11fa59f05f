//! Keeps other crates from implementing the traits that `unsafe` code relies on.

/// A supertrait that no other crate can name.
pub trait Sealed {}
