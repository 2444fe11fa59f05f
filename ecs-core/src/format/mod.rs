//! Turns values into JSON, RON and bytes, and back, through serde. It knows nothing of worlds.
//!
//! Every value is written to a tape first, and text is printed from that. So a type's `Serialize` is
//! compiled once, and says the same in every format.
//!
//! The readers are our own because people type these files. No crate gives the place of each value,
//! keeps RON's variant names and a number's digits, and goes on after a mistake.

pub(crate) mod codec;
#[cfg(feature = "serde")]
pub(crate) mod fault;
#[cfg(feature = "serde")]
pub(crate) mod kind;
#[cfg(feature = "serde")]
pub(crate) mod tape;
#[cfg(feature = "serde")]
pub(crate) mod text;
#[cfg(feature = "serde")]
pub(crate) mod tree;
