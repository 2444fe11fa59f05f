//! Checks a system's parameters by real type, and works out what they borrow.
//!
//! The compiler has checked them by hash where it could, but it cannot see through generic arguments. Memory safety
//! rests on the check here: a function is called only with parameters that have passed it.

use std::sync::Arc;

use crate::check::signature::{CONFLICT_REMEDY, NOT_A_LOOP, NOT_ALONE, NOT_SHARED, can_be_shared};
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

/// A parameter, or the filter, with what it borrows.
struct ParamAccess<'a> {
    name: &'a str,
    need: &'a Need,
    access: Access,
}

impl ParamAccess<'_> {
    /// Checks that this writes nothing that `other` borrows.
    fn check_writes_against(&self, other: &Self) -> Result<(), String> {
        if matches!(self.need, Need::World(Mode::Write)) {
            return Err(format!("`{}{NOT_ALONE}{}`", self.name, other.name));
        }
        if let Some(written) = self.access.conflicting_write(&other.access) {
            let (writer, other) = (self.name, other.name);
            return Err(format!("`{writer}` writes `{written}` while `{other}` also borrows it{CONFLICT_REMEDY}"));
        }
        Ok(())
    }

    /// Checks that the two can be held at once.
    fn check_pair(&self, other: &Self) -> Result<(), String> {
        self.check_writes_against(other)?;
        other.check_writes_against(self)
    }
}

impl Params {
    /// All that they borrow, or why they cannot be held at once.
    pub(super) fn access(&self) -> Result<Access, String> {
        if !is_loop(self.needs) && (self.parallel || self.filter.is_some()) {
            return Err(format!("`{}{NOT_A_LOOP}", if self.parallel { "parallel" } else { "filter" }));
        }
        let rows = Arc::new(Constraints::of(self.rows));
        let filter = self.filter.map(Need::Row);
        let filter = filter.as_ref().map(|need| ParamAccess { name: "filter", need, access: Access::of(need, &rows) });

        let mut checked: Vec<ParamAccess<'_>> = Vec::new();
        for (index, need) in self.needs.iter().enumerate() {
            let name = self.names.get(index).copied().unwrap_or("_");
            self.check_alone(name, need)?;
            let param = ParamAccess { name, need, access: Access::of(need, &rows) };
            // The filter has finished with a row before that row is lent, so it cannot conflict with per-entity data.
            if let Some(filter) = &filter
                && !matches!(need, Need::Row(_))
            {
                filter.check_pair(&param)?;
            }
            for earlier in &checked {
                earlier.check_pair(&param)?;
            }
            checked.push(param);
        }

        let mut all = Access::default();
        for param in filter.into_iter().chain(checked) {
            all.extend(param.access);
        }
        Ok(all)
    }

    fn check_alone(&self, name: &str, need: &Need) -> Result<(), String> {
        if let Some(flaw) = flaw_in_need(need) {
            return Err(format!("`{name}` {flaw}"));
        }
        if self.parallel && !can_be_shared(need) {
            return Err(format!("`{name}{NOT_SHARED}"));
        }
        Ok(())
    }
}

/// Why a parameter with this need is refused whatever the others are. The text follows the parameter's name.
pub(super) fn flaw_in_need(need: &Need) -> Option<String> {
    match need {
        Need::Row(term) | Need::Query(term) => flaw_in(term),
        Need::Resource(resource, Mode::Write) if resource.key.immutable => {
            Some(format!("writes `{}`, which is read-only; take `Res`", resource.key.name))
        }
        Need::Refused(reason) => Some((*reason).to_owned()),
        Need::Each(members) => members.iter().find_map(flaw_in_need),
        _ => None,
    }
}
