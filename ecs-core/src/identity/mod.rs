//! Layer 1: what entities, components and resources are, and what the compiler can check of them.

pub(crate) mod abilities;
pub(crate) mod allocator;
pub(crate) mod bundle;
pub(crate) mod catalogue;
pub(crate) mod checks;
pub(crate) mod component;
pub(crate) mod declaration;
pub(crate) mod entities;
pub(crate) mod entity;
#[cfg(feature = "serde")]
pub(crate) mod entity_serde;
pub(crate) mod error;
pub(crate) mod links;
pub(crate) mod mistake;
pub(crate) mod registry;
#[cfg(feature = "serde")]
pub(crate) mod report;
pub(crate) mod resource;
pub(crate) mod type_cache;
