//! System parameters: how each borrows its part of the world.
#![allow(unsafe_code)]

pub(crate) mod derived;
pub(crate) mod event;
pub(crate) mod injected;
pub(crate) mod local;
pub(crate) mod messages;
pub(crate) mod non_send;
pub(crate) mod resource;
pub(crate) mod row;
pub(crate) mod set;
pub(crate) mod source;
pub(crate) mod whole;
