//! Storage, with everything that is known about it.
#![allow(unsafe_code)]

use super::derived::Derived;
use super::query::plan::{Plan, Plans, QueryType};
use crate::storage::marks::Tick;
use crate::storage::tables::Storage;

#[derive(Default)]
pub(crate) struct Viewed {
    pub(crate) storage: Storage,
    pub(crate) derived: Derived,
    /// What `Added` and `Changed` compare with outside a system.
    pub(crate) last_update: Tick,
    plans: Plans,
}

impl Viewed {
    /// The current plan of a query that belongs to no system. `name` is for its panic.
    pub(super) fn plan(&self, query: QueryType, name: &str) -> &Plan {
        // SAFETY: `plans` is private, and this is its only use. Nothing replaces `storage` alone.
        unsafe { self.plans.get(&self.storage, query, name) }
    }
}
