//! What an entity is: its handle, where it is stored, and the fields that can name one.

pub(crate) mod allocator;
pub(crate) mod first_generations;
pub(crate) mod id;
pub(crate) mod links;
pub(crate) mod list;
pub(crate) mod location;
#[cfg(feature = "serde")]
pub(crate) mod mapping;
pub(crate) mod slot;
