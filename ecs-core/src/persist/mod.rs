//! Snapshots, saves and checksums. A restore and a load both end in the world's one way to import entities.

#[cfg(feature = "serde")]
mod binary;
#[cfg(feature = "serde")]
mod checksum;
#[cfg(feature = "serde")]
mod disk;
#[cfg(feature = "serde")]
mod draft;
#[cfg(feature = "serde")]
pub(crate) mod files;
#[cfg(feature = "serde")]
mod header;
#[cfg(feature = "serde")]
mod names;
#[cfg(feature = "serde")]
mod outline;
pub(crate) mod resources;
pub(crate) mod snapshot;
#[cfg(feature = "serde")]
mod text;
