//! Layer 5: components and states that come with the library. They are derived like any other.
#![allow(unsafe_code, reason = "for the `unsafe impl` that the derive writes")]

pub(crate) mod components;
pub(crate) mod state;
