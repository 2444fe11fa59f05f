//! The types that queries and lookups give, for the rare signature that has to name them.

// This layer decides which tables and rows match a query, borrows values from them, and has the loops over them. A
// query's type gives a `Term`. From that, a `QueryPlan` lists the tables that match, `Spans` walks their matching rows,
// and a `Fetch` turns each row into references.

pub(crate) mod access;
mod climb;
pub(crate) mod conflicts;
pub(crate) mod constraints;
pub(crate) mod data;
pub(crate) mod each;
pub(crate) mod even_disabled;
pub(crate) mod fetch;
pub(crate) mod filter;
mod finder;
pub(crate) mod follow;
pub(crate) mod handle;
pub(crate) mod has;
pub(crate) mod hierarchy;
pub(crate) mod iter;
pub(crate) mod plan;
pub(crate) mod plan_cache;
mod read;
mod rearranged;
pub(crate) mod row_filter;
mod row_tests;
pub(crate) mod run_loop;
pub(crate) mod source;
pub(crate) mod spans;
mod traits;
pub(crate) mod tuple;
mod unborrowed;
pub(crate) mod via;
pub(crate) mod wrappers;
pub(crate) mod write;

pub use self::data::{Chunk, Item, SharedChunk, SharedItem};
pub use self::each::{EachIter, EachIterMut};
pub use self::iter::{Chunks, ChunksMut, Iter, IterMut};
pub use self::rearranged::LinkGroup;
// Only re-exported: nothing in this layer uses the one above it.
pub use crate::derived::family::members::MemberIter;
pub use crate::derived::groups::Group;
pub use crate::derived::links::walk::{Ancestors, Descendants, Sources};
