//! Layer 5: snapshots, saves and checksums. A save is read into a snapshot, so both come back by one path.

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
mod transients;
