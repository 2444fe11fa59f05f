//! Checks a system's parameters by real type. The compiler has done so by hash, where it could.

use std::sync::Arc;

use crate::check::signature::{NOT_A_LOOP, NOT_ALONE, NOT_SHARED, SEPARATE, can_be_shared};
use crate::check::term::{Mode, Need, Term, is_loop};
use crate::query::access::{Access, flaw_in};
use crate::query::constraints::Constraints;

/// The parameters of a function, with the options that bear on them.
pub(super) struct Params {
    pub(super) names: &'static [&'static str],
    pub(super) needs: &'static [Need],
    /// What the row parameters and the filter ask of an entity.
    pub(super) rows: &'static Term<'static>,
    pub(super) filter: Option<&'static Term<'static>>,
    pub(super) parallel: bool,
}

impl Params {
    /// All that they borrow, or why they cannot be held at once.
    pub(super) fn access(&self) -> Result<Access, String> {
        if !is_loop(self.needs) && (self.parallel || self.filter.is_some()) {
            return Err(format!("`{}{NOT_A_LOOP}", if self.parallel { "parallel" } else { "filter" }));
        }
        let rows = Arc::new(Constraints::of(self.rows));
        // The filter is checked like one more row parameter, but it is settled before any row is lent.
        let filter = self.filter.map(Need::Row);
        let mut params: Vec<(&str, &Need, Access)> =
            filter.iter().map(|need| ("filter", need, Access::of(need, &rows))).collect();
        for (index, need) in self.needs.iter().enumerate() {
            let name = self.names.get(index).copied().unwrap_or("_");
            if let Some(flaw) = flaw_in_need(need) {
                return Err(format!("`{name}` {flaw}"));
            }
            if self.parallel && !can_be_shared(need) {
                return Err(format!("`{name}{NOT_SHARED}"));
            }
            let param = (name, need, Access::of(need, &rows));
            let is_own_filter = |earlier: &Need| {
                matches!(need, Need::Row(_)) && filter.as_ref().is_some_and(|own| std::ptr::eq(own, earlier))
            };
            for earlier in params.iter().filter(|(_, earlier, _)| !is_own_filter(earlier)) {
                for ((writer, need, access), (other, _, its_access)) in [(earlier, &param), (&param, earlier)] {
                    if matches!(need, Need::World(Mode::Write)) {
                        return Err(format!("`{writer}{NOT_ALONE}{other}`"));
                    }
                    if let Some(written) = access.writes_under(its_access) {
                        return Err(format!("`{writer}` writes `{written}` while `{other}` also borrows it{SEPARATE}"));
                    }
                }
            }
            params.push(param);
        }
        let mut all = Access::default();
        for access in params.into_iter().map(|(_, _, access)| access) {
            all.extend(access);
        }
        Ok(all)
    }
}

pub(super) fn flaw_in_need(need: &Need) -> Option<String> {
    match need {
        Need::Row(term) | Need::Query(term) => flaw_in(term),
        Need::Resource(resource, Mode::Write) if resource.key.immutable => {
            Some(format!("writes `{}`, which is read-only; take `Res`", resource.key.name))
        }
        Need::Refused(reason) => Some((*reason).to_owned()),
        Need::OneOf(members) => members.iter().find_map(flaw_in_need),
        _ => None,
    }
}
