//! Calls for consoles, editors and other tools, which know a world's types only by name.
//!
//! A value is reached through its tree: it is serialised, the tree is read or edited, and the type's own `Deserialize`
//! makes the new value. So names and values mean what they do in a save.

pub(crate) mod catalogue;
#[cfg(feature = "serde")]
mod components;
#[cfg(feature = "serde")]
pub(crate) mod diff;
#[cfg(feature = "serde")]
mod fingerprint;
#[cfg(feature = "serde")]
mod path;
#[cfg(feature = "serde")]
mod resources;
#[cfg(feature = "serde")]
mod values;
#[cfg(feature = "serde")]
mod verify;
