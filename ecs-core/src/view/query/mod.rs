//! Queries: which tables match, how values are borrowed from them, and the loops over them.

pub(crate) mod data;
pub(crate) mod derived;
pub(crate) mod fetch;
pub(crate) mod filter;
pub(crate) mod handle;
pub(crate) mod iter;
pub(crate) mod plan;
pub(crate) mod regardless;
mod rows;
pub(crate) mod stretches;
pub(crate) mod tuple;
pub(crate) mod write;
