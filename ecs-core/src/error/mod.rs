//! Everything that can go wrong at run time, and the words for it.

pub(crate) mod kinds;
pub(crate) mod mistake;
#[cfg(feature = "serde")]
pub(crate) mod report;
mod text;
