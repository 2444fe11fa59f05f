//! Finding the plan of a query by its type.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::sync::{Arc, PoisonError, RwLock};

use foldhash::HashMap;

use super::conflicts::check_query;
use super::fetch::Fetch;
use super::filter::QueryFilter;
use super::plan::QueryPlan;
use crate::check::term::Term;
use crate::storage::store::Storage;
use crate::util::names::shorten;

/// A fetch and a filter, without their types.
#[derive(Clone, Copy)]
pub(crate) struct QueryType {
    pub(crate) id: TypeId,
    pub(crate) term: &'static Term<'static>,
}

impl QueryType {
    pub(crate) const fn of<D: Fetch, F: QueryFilter>() -> Self {
        Self { id: TypeId::of::<(D, F)>(), term: const { &Term::All(&[D::TERM, F::TERM]) } }
    }

    pub(crate) fn plan(self) -> QueryPlan {
        QueryPlan::new(self.term)
    }
}

/// The plans of the queries that belong to no system.
#[derive(Default)]
pub(crate) struct PlanCache(RwLock<HashMap<TypeId, Arc<QueryPlan>>>);

impl PlanCache {
    /// The current plan of `query`.
    ///
    /// # Panics
    /// If the query conflicts with itself, or writes what it must not. The message calls it `name`.
    ///
    /// # Safety
    /// Every call on one `PlanCache` passes the same storage.
    pub(crate) unsafe fn get<'w>(&'w self, storage: &'w Storage, query: QueryType, name: &str) -> &'w QueryPlan {
        let current = {
            let plans = self.0.read().unwrap_or_else(PoisonError::into_inner);
            plans.get(&query.id).filter(|plan| plan.is_current(storage)).map(Arc::as_ptr)
        };
        let plan = current.unwrap_or_else(|| self.update(storage, query, name));
        // SAFETY: the plan is behind an `Arc` that is never cloned or removed from the map, so it stays at this address
        // while `self` is borrowed. It is changed only while it is not current. It is current for `storage`, the only
        // one that this cache is used with, and stays so while that is borrowed.
        unsafe { &*plan }
    }

    #[cold]
    fn update(&self, storage: &Storage, query: QueryType, name: &str) -> *const QueryPlan {
        let is_new = !self.0.read().unwrap_or_else(PoisonError::into_inner).contains_key(&query.id);
        if is_new && let Err(reason) = check_query(&shorten(name), query.term) {
            panic!("{reason}");
        }
        let mut plans = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let plan = plans.entry(query.id).or_insert_with(|| Arc::new(query.plan()));
        // Another thread may have refreshed it first and be reading it now, so a current plan must not be borrowed
        // mutably.
        if !plan.is_current(storage) {
            Arc::make_mut(plan).refresh(storage);
        }
        Arc::as_ptr(plan)
    }
}
