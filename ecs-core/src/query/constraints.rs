//! Which combinations of components a query may match, by real type, to tell whether two can match the same entity.
//!
//! [`Constraints`] are a query's term as a list of alternatives, each a list of conditions, with the components'
//! `#[required]` and `#[excludes]` added. They may allow entities that the query does not match, but never rule out one
//! that it does. So two queries whose constraints do not overlap are certainly disjoint.

use crate::check::term::{NamedComponent, Term};
use crate::component::info::ComponentId;

/// Each `Or` multiplies the number of alternatives. One that would make more than this is ignored, which can only make
/// disjoint queries seem to overlap.
const MAX_CLAUSES: usize = 256;

/// What a query can ask of one of an entity's components.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Presence {
    Absent,
    /// Enabled or disabled.
    Present,
    Enabled,
    Disabled,
}

impl Presence {
    /// Whether no component can be both.
    fn contradicts(self, other: Self) -> bool {
        match (self, other) {
            (Self::Absent, Self::Absent) => false,
            (Self::Absent, _) | (_, Self::Absent) => true,
            (Self::Enabled, Self::Disabled) | (Self::Disabled, Self::Enabled) => true,
            _ => false,
        }
    }
}

/// Conditions that must all hold.
#[derive(Default)]
struct Clause(Vec<(ComponentId, Presence)>);

impl Clause {
    /// The component has this `presence`, all that it requires is present, and all that it excludes is absent.
    fn having(named: &NamedComponent, presence: Presence) -> Self {
        let implied = (named.info)().implied().into_iter().map(|info| (info.id(), Presence::Present));
        let excluded = (named.info)().excluded().map(|info| (info.id(), Presence::Absent));
        Self(implied.chain(excluded).chain([(named.id(), presence)]).collect())
    }

    /// The same conditions, without regard to whether a component is enabled.
    fn whole_tables(&self) -> Self {
        let widen = |&(id, presence): &(ComponentId, Presence)| match presence {
            Presence::Absent => (id, Presence::Absent),
            Presence::Present | Presence::Enabled | Presence::Disabled => (id, Presence::Present),
        };
        Self(self.0.iter().map(widen).collect())
    }

    fn is_impossible(&self) -> bool {
        self.contradicts(self)
    }

    fn contradicts(&self, other: &Self) -> bool {
        self.0.iter().any(|&(id, presence)| {
            other.0.iter().any(|&(other_id, other_presence)| id == other_id && presence.contradicts(other_presence))
        })
    }
}

/// Alternatives, of which an entity must meet one.
pub(crate) struct Constraints(Vec<Clause>);

impl Constraints {
    pub(crate) fn of(term: &Term<'_>) -> Self {
        let anything = || Self(vec![Clause::default()]);
        match term {
            Term::Borrow(named, _) | Term::With(named) | Term::Since(named, _) => {
                Self(vec![Clause::having(named, Presence::Enabled)])
            }
            Term::Disabled(named) => Self(vec![Clause::having(named, Presence::Disabled)]),
            Term::Without(named) => Self(vec![Clause(vec![(named.id(), Presence::Absent)])]),
            Term::Follow(hop) => Self(vec![Clause::having(hop.link.holder, Presence::Enabled)]),
            Term::Implements(..) | Term::Peek(_) | Term::Optional(_) | Term::Consult(_) | Term::Member(_) => anything(),
            Term::EvenDisabled(inner) => Self::of(inner).whole_tables(),
            Term::All(terms) => terms.iter().fold(anything(), |all, term| all.and(&Self::of(term))),
            Term::Any(terms) => Self(terms.iter().flat_map(|term| Self::of(term).0).collect()),
        }
    }

    /// The constraints of both. A clause is dropped only if no table can meet it. One that asks for a component to be
    /// both enabled and disabled is kept, since [`Self::whole_tables`] must still cover the tables that it matches.
    fn and(self, other: &Self) -> Self {
        if other.0.len() > 1 && self.0.len() * other.0.len() > MAX_CLAUSES {
            return self;
        }
        let both = self
            .pairs(other)
            .map(|(a, b)| Clause(a.0.iter().chain(b.0.iter().filter(|new| !a.0.contains(new))).copied().collect()));
        Self(both.filter(|clause| !clause.whole_tables().is_impossible()).collect())
    }

    fn pairs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Clause, &'a Clause)> {
        self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b)))
    }

    /// Whether one entity could match both: whether some alternative of each is compatible with the other.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.pairs(other).any(|(a, b)| !a.contradicts(b) && !a.is_impossible() && !b.is_impossible())
    }

    /// Constraints that every row of the matching tables meets, whichever of its components are disabled.
    pub(crate) fn whole_tables(&self) -> Self {
        Self(self.0.iter().map(Clause::whole_tables).collect())
    }
}
