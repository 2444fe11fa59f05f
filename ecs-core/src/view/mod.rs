//! Layer 3: ways to look at storage, the state that is derived from it, and the rules that its contents keep.

pub(crate) mod access;
pub(crate) mod by_component;
pub(crate) mod derived;
pub(crate) mod family;
pub(crate) mod index;
pub(crate) mod links;
pub(crate) mod query;
pub(crate) mod rules;
pub(crate) mod shape;
pub(crate) mod vetting;
pub(crate) mod viewed;
