//! Which combinations of components a query may match, by real type, to tell whether two can meet.

use crate::check::term::{NamedComponent, Term};
use crate::component::info::ComponentId;

/// `Or`s multiply. One that would make more alternatives than this is left out, which can only make queries seem to meet.
const MAX_CLAUSES: usize = 256;

/// What an entity's component can be asked to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    Present,
    Enabled,
    Disabled,
}

/// Conditions that must all hold.
#[derive(Default)]
struct Clause(Vec<(ComponentId, State)>);

impl Clause {
    /// The component is in `state`, all that it requires is present, and what it excludes is absent.
    fn having(named: &NamedComponent, state: State) -> Self {
        let implied = (named.info)().implied().into_iter().map(|info| (info.id(), State::Present));
        let excluded = (named.info)().excluded().map(|info| (info.id(), State::Absent));
        Self(implied.chain(excluded).chain([(named.id(), state)]).collect())
    }

    fn whole_tables(&self) -> Self {
        let widen =
            |&(id, state): &(ComponentId, State)| (id, if state == State::Absent { state } else { State::Present });
        Self(self.0.iter().map(widen).collect())
    }

    fn is_impossible(&self) -> bool {
        self.contradicts(self)
    }

    fn contradicts(&self, other: &Self) -> bool {
        let clash =
            |a, b| a != b && (a == State::Absent || b == State::Absent || (a != State::Present && b != State::Present));
        self.0.iter().any(|&(id, state)| other.0.iter().any(|&(its_id, its)| id == its_id && clash(state, its)))
    }
}

/// Alternatives, of which an entity must meet one.
pub(crate) struct Constraints(Vec<Clause>);

impl Constraints {
    pub(crate) fn of(term: &Term<'_>) -> Self {
        let anything = || Self(vec![Clause::default()]);
        match term {
            Term::Borrow(named, _) | Term::With(named) | Term::Since(named, _) => {
                Self(vec![Clause::having(named, State::Enabled)])
            }
            Term::Disabled(named) => Self(vec![Clause::having(named, State::Disabled)]),
            Term::Without(named) => Self(vec![Clause(vec![(named.id(), State::Absent)])]),
            Term::Peek(_) | Term::Optional(_) | Term::Consult(_) | Term::Member(_) => anything(),
            Term::All(terms) => terms.iter().fold(anything(), |shape, term| shape.and(&Self::of(term))),
            Term::Any(terms) => Self(terms.iter().flat_map(|term| Self::of(term).0).collect()),
        }
    }

    /// A clause that no row can meet stays if a table can, since [`Self::whole_tables`] must cover that table.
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

    /// Whether one entity could match both. Every pair of alternatives must rule that out.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.pairs(other).any(|(a, b)| !a.contradicts(b) && !a.is_impossible() && !b.is_impossible())
    }

    /// Every row of the tables that it matches, whatever is disabled.
    pub(crate) fn whole_tables(&self) -> Self {
        Self(self.0.iter().map(Clause::whole_tables).collect())
    }
}
