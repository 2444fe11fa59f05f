//! Checks a system's parameters by real type, and works out what they borrow.
//!
//! The compiler has checked them by hash where it could, but it cannot see through generic arguments. Memory safety
//! rests on the check here: a function is called only with parameters that have passed it.

use std::any::TypeId;
use std::sync::Arc;

use crate::check::param::Param;
use crate::check::signature::NOT_A_LOOP;
use crate::check::term::{NamedLink, Need, Term, is_loop};
use crate::query::access::Access;
use crate::query::conflicts::Check;
use crate::query::constraints::Constraints;
use crate::query::filter::QueryFilter;
use crate::query::plan_cache::QueryType;
use crate::system::param::source::ParamList;

/// For a closure or a condition, whose parameters' names no macro has seen.
#[rustfmt::skip]
pub(super) const NUMBERED_NAMES: [&str; 16] = [
    "parameter 1", "parameter 2", "parameter 3", "parameter 4", "parameter 5", "parameter 6", "parameter 7", "parameter 8",
    "parameter 9", "parameter 10", "parameter 11", "parameter 12", "parameter 13", "parameter 14", "parameter 15",
    "parameter 16",
];

/// The parameters of a function, with the options that bear on them.
pub(super) struct Params {
    pub(super) names: &'static [&'static str],
    pub(super) needs: &'static [Need],
    /// What the row parameters and the filter ask of an entity.
    pub(super) rows: &'static Term<'static>,
    pub(super) filter: Option<&'static Term<'static>>,
    pub(super) parallel: bool,
    /// The link of `down` or `up`, with that word.
    pub(super) order: Option<(&'static str, &'static NamedLink)>,
}

impl Params {
    /// Those of a plain loop, or of a function that has none.
    pub(super) fn of<P: ParamList, F: QueryFilter>(names: &'static [&'static str]) -> Self {
        let filter = (TypeId::of::<F>() != TypeId::of::<()>()).then_some(const { &F::TERM });
        Self { names, needs: P::NEEDS, rows: QueryType::of::<P::Row, F>().term, filter, parallel: false, order: None }
    }

    /// All that they borrow, or why they cannot be held at once.
    pub(super) fn access(&self) -> Result<Access, String> {
        if !is_loop(self.needs) && (self.parallel || self.filter.is_some()) {
            return Err(format!("`{}{NOT_A_LOOP}", if self.parallel { "parallel" } else { "filter" }));
        }
        if let Some((option, link)) = self.order {
            link.check(option, true)?;
            if !is_loop(self.needs) {
                return Err(format!("`{option}{NOT_A_LOOP}"));
            }
        }
        let check = Check {
            order: self.order.map(|(_, link)| link),
            rows: Arc::new(Constraints::of(self.rows)),
            filter: self.filter.map(Need::Row),
            parallel: self.parallel,
        };
        let name = |index: usize| self.names.get(index).copied().unwrap_or("_");
        check.held_together(self.needs.iter().enumerate().map(|(index, need)| Param::new(name(index), need)))?;

        let mut all = Access::default();
        for need in check.filter.iter().chain(self.needs) {
            all.extend(Access::of(need, &check.rows));
        }
        if let Some((_, link)) = self.order {
            all.claim_everywhere((link.holder.info)());
        }
        Ok(all)
    }
}
