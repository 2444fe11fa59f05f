//! Checks by real type that some parameters, or the parts of one query, can all be held at once.
//!
//! It takes them apart as the compiler's check does (`check/param.rs`), and compares their claims.

use std::sync::Arc;

use super::access::{Access, Reach, flaw_in};
use super::constraints::Constraints;
use crate::check::param::Param;
use crate::check::signature::{NOT_ALONE, NOT_FROM_THREADS, NOT_IN_A_QUERY, NOT_SHARED, can_be_shared};
use crate::check::term::{Mode, NamedLink, Need, Term};

/// What each parameter of one function is checked against.
pub(crate) struct Check {
    pub(crate) rows: Arc<Constraints>,
    pub(crate) filter: Option<Need>,
    pub(crate) parallel: bool,
    /// The link that the loop goes down or up. It is `acyclic`.
    pub(crate) order: Option<&'static NamedLink>,
}

/// Checks a query that belongs to no system.
pub(super) fn check_query(name: &str, term: &'static Term<'static>) -> Result<(), String> {
    let check = Check { rows: Arc::new(Constraints::of(&Term::ALWAYS)), filter: None, parallel: false, order: None };
    check.alone(&Param::new(name, &Need::Query(term)))
}

impl Check {
    /// Checks each of these alone, and against those before it.
    pub(crate) fn held_together<'a>(&self, params: impl Iterator<Item = Param<'a>>) -> Result<(), String> {
        let mut checked = Vec::new();
        for param in params {
            self.alone(&param)?;
            checked.iter().try_for_each(|earlier| self.pair(earlier, &param))?;
            checked.push(param);
        }
        Ok(())
    }

    fn alone(&self, param: &Param<'_>) -> Result<(), String> {
        if let Some(hop) = param.hop {
            hop.link.check(param, hop.climbs)?;
        }
        // A climb reads the links of other rows while those are lent. The derive makes an `acyclic` holder immutable.
        if param.hop.is_some_and(|hop| hop.climbs && !(hop.link.holder.info)().declaration.immutable) {
            return Err(format!("`{param}` climbs a link whose component is not `immutable`"));
        }
        if param.writes_through_a_query() {
            return Err(format!("`{param}{NOT_IN_A_QUERY}"));
        }
        if param.has_parts() && param.holds_parts_together() {
            return self.held_together(param.parts());
        }
        if param.has_parts() {
            return param.parts().try_for_each(|member| self.alone(&member));
        }
        if let Some(flaw) = flaw_in_need(param.need) {
            return Err(format!("`{param}` {flaw}"));
        }
        if self.parallel && !can_be_shared(param.need) {
            return Err(format!("`{param}{}", if param.hop.is_some() { NOT_FROM_THREADS } else { NOT_SHARED }));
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
        if writer.has_parts() {
            return writer.parts().try_for_each(|part| self.writes(&part, other));
        }
        if matches!(writer.need, Need::World(Mode::Write)) {
            return Err(format!("`{writer}{NOT_ALONE}{other}`"));
        }
        if other.has_parts() {
            return other.parts().try_for_each(|part| self.writes(writer, &part));
        }
        let reach = match other.need {
            _ if self.orders_apart(writer, other) => Reach::Derived,
            // A loop reads its own entity's links before the function is called, when nothing is lent.
            Need::Row(_) => Reach::Borrows,
            _ => Reach::Links,
        };
        let (written, used) =
            (Access::within(writer.need, &self.rows, Reach::Borrows), Access::within(other.need, &self.rows, reach));
        let Some(written) = written.conflicting_write(&used) else { return Ok(()) };
        let remedy = if reach == Reach::Derived {
            "; a family reads it on every entity, so test the value instead"
        } else {
            writer.remedy(other)
        };
        Err(format!(
            "`{writer}` writes `{written}`{} while `{other}` also borrows it{}{remedy}",
            writer.route(),
            other.route()
        ))
    }

    /// Whether the two are one hop apart, along the link that the loop goes down or up. A hop along an `acyclic` link
    /// never gives the entity that it starts from: the fetch makes sure of that.
    fn orders_apart(&self, a: &Param<'_>, b: &Param<'_>) -> bool {
        let (Some(order), Some(link)) = (self.order, a.link_between(b)) else { return false };
        link.field.acyclic && order.holder.id() == link.holder.id() && order.number == link.number
    }
}

/// Why a parameter with this need is refused whatever the others are. The text follows the parameter's name.
pub(crate) fn flaw_in_need(need: &Need) -> Option<String> {
    match need {
        Need::Row(term) | Need::Query(term) => flaw_in(term),
        Need::Resource(resource, Mode::Write) if resource.key.immutable => {
            Some(format!("writes `{}`, which is read-only; take `Res`", resource.key.name))
        }
        Need::Refused(reason) => Some((*reason).to_owned()),
        _ => need.parts().iter().find_map(flaw_in_need),
    }
}
