//! Layer 3: ways to look at storage, and the rules that its contents keep.

pub(crate) mod access;
pub(crate) mod query;
pub(crate) mod rules;
pub(crate) mod shape;
