//! The components that come with the library, which are derived like any other, and the support for states.
//!
//! Files name types by their short names. So if a type is added here, a user's type of the same name must take
//! precedence over it, or existing files would become ambiguous.

pub(crate) mod components;
pub(crate) mod state;
