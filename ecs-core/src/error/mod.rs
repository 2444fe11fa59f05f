//! Everything that can go wrong at run time. There is one error type, and its messages are in `text.rs`.

pub(crate) mod divergence;
pub(crate) mod kinds;
pub(crate) mod mistake;
#[cfg(feature = "serde")]
pub(crate) mod report;
mod text;
