//! Snapshots, saves and checksums.
//!
//! All three cover the *persistent* components and resources of a world: those that are not `transient`. A save is
//! written from a `SaveContents` and read into a `DecodedSave`, whatever its format. A restore and a load both prepare
//! everything that can fail first, and then replace the world's contents in one step that cannot.

#[cfg(feature = "serde")]
mod binary;
#[cfg(feature = "serde")]
mod checksum;
#[cfg(feature = "serde")]
mod contents;
#[cfg(feature = "serde")]
mod decoded;
#[cfg(feature = "serde")]
mod disk;
#[cfg(feature = "serde")]
mod events;
#[cfg(feature = "serde")]
pub(crate) mod files;
#[cfg(feature = "serde")]
mod header;
#[cfg(feature = "serde")]
mod labels;
#[cfg(feature = "serde")]
mod merge;
#[cfg(feature = "serde")]
mod names;
#[cfg(feature = "serde")]
mod part;
#[cfg(feature = "serde")]
mod progress;
#[cfg(feature = "serde")]
mod read_back;
pub(crate) mod resources;
mod shrinking;
pub(crate) mod snapshot;
#[cfg(feature = "serde")]
mod sparse;
#[cfg(feature = "serde")]
pub(crate) mod text;
