//! The types that queries and lookups give, for the rare signature that has to name them.

// This layer decides which tables and rows match a query, borrows values from them, and has the loops over them. A
// query's type gives a `Term`. From that, a `QueryPlan` lists the tables that match, `Spans` walks their matching rows,
// and a `Fetch` turns each row into references.

pub(crate) mod access;
pub(crate) mod constraints;
pub(crate) mod data;
pub(crate) mod even_disabled;
pub(crate) mod fetch;
pub(crate) mod filter;
pub(crate) mod handle;
pub(crate) mod has;
pub(crate) mod iter;
pub(crate) mod plan;
pub(crate) mod row_filter;
pub(crate) mod source;
pub(crate) mod spans;
pub(crate) mod tuple;
pub(crate) mod wrappers;
pub(crate) mod write;

pub use self::data::{Chunk, Item, SharedChunk, SharedItem};
pub use self::iter::{Chunks, ChunksMut, Iter, IterMut};
// Only re-exported: nothing in this layer uses the one above it.
pub use crate::derived::family::members::MemberIter;
pub use crate::derived::groups::Group;
pub use crate::derived::links::walk::{Ancestors, Descendants, Sources};
