//! Layer 5: components and states that come with the library. They are derived like any other.

pub(crate) mod components;
pub(crate) mod state;
