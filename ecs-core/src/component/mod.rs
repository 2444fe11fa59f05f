//! What the library knows about each component and resource type: its description, its rules, and the registry.

pub(crate) mod bundle;
pub(crate) mod codec;
pub(crate) mod declaration;
pub(crate) mod info;
pub(crate) mod link_fields;
pub(crate) mod name_table;
pub(crate) mod optional_traits;
pub(crate) mod registry;
pub(crate) mod resource;
#[cfg(feature = "serde")]
pub(crate) mod round_trip;
pub(crate) mod rules;
pub(crate) mod single_link;
pub(crate) mod traits;
pub(crate) mod transients;
pub(crate) mod type_names;
pub(crate) mod type_set;
