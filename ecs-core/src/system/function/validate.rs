//! Checks a system's parameters by real type, and works out what they borrow.
//!
//! The compiler has checked them by hash where it could, but it cannot see through generic arguments. Memory safety
//! rests on the check here: a function is called only with parameters that have passed it.

use std::sync::Arc;

use crate::check::param::Param;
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

impl Params {
    /// All that they borrow, or why they cannot be held at once.
    pub(super) fn access(&self) -> Result<Access, String> {
        if !is_loop(self.needs) && (self.parallel || self.filter.is_some()) {
            return Err(format!("`{}{NOT_A_LOOP}", if self.parallel { "parallel" } else { "filter" }));
        }
        let check = Check {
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
        Ok(all)
    }
}

/// What each parameter of one function is checked against.
struct Check {
    rows: Arc<Constraints>,
    filter: Option<Need>,
    parallel: bool,
}

impl Check {
    /// Checks each of these alone, and against those before it.
    fn held_together<'a>(&self, params: impl Iterator<Item = Param<'a>>) -> Result<(), String> {
        let mut checked = Vec::new();
        for param in params {
            self.alone(&param)?;
            checked.iter().try_for_each(|earlier| self.pair(earlier, &param))?;
            checked.push(param);
        }
        Ok(())
    }

    fn alone(&self, param: &Param<'_>) -> Result<(), String> {
        match param.need {
            Need::Fields(_) => return self.held_together(param.parts()),
            Need::Each(_) => return param.parts().try_for_each(|member| self.alone(&member)),
            _ => {}
        }
        if let Some(flaw) = flaw_in_need(param.need) {
            return Err(format!("`{param}` {flaw}"));
        }
        if self.parallel && !can_be_shared(param.need) {
            return Err(format!("`{param}{NOT_SHARED}"));
        }
        match (&self.filter, param.need) {
            // The filter has finished with a row before that row is lent, so it cannot conflict with per-entity data.
            (None, _) | (_, Need::Row(_)) => Ok(()),
            (Some(filter), _) => self.pair(&Param::new("filter", filter), param),
        }
    }

    /// Checks that the two can be held at once.
    fn pair(&self, a: &Param<'_>, b: &Param<'_>) -> Result<(), String> {
        self.writes(a, b)?;
        self.writes(b, a)
    }

    /// Checks that `writer` writes nothing that `other` borrows.
    fn writes(&self, writer: &Param<'_>, other: &Param<'_>) -> Result<(), String> {
        match (writer.need, other.need) {
            (Need::Each(_) | Need::Fields(_), _) => writer.parts().try_for_each(|part| self.writes(&part, other)),
            (Need::World(Mode::Write), _) => Err(format!("`{writer}{NOT_ALONE}{other}`")),
            (_, Need::Each(_) | Need::Fields(_)) => other.parts().try_for_each(|part| self.writes(writer, &part)),
            _ => match Access::of(writer.need, &self.rows).conflicting_write(&Access::of(other.need, &self.rows)) {
                Some(written) => {
                    Err(format!("`{writer}` writes `{written}` while `{other}` also borrows it{CONFLICT_REMEDY}"))
                }
                None => Ok(()),
            },
        }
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
        _ => need.parts().iter().find_map(flaw_in_need),
    }
}
