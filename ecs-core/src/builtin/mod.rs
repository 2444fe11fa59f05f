//! Components and states that come with the library. They are derived like any other.
//!
//! Files name types by their short names, so a type that is added here must give way to a user's of its name.

pub(crate) mod components;
pub(crate) mod state;
