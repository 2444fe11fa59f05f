//! Which combinations of components a query matches, by real type.

use crate::identity::allocator::TableId;
use crate::identity::checks::term::{Named, Term};
use crate::identity::component::ComponentId;
use crate::storage::tables::Storage;

/// What an entity's component can be asked to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    Present,
    Enabled,
    Disabled,
}

/// Conditions that must all hold.
#[derive(Clone, Default)]
struct Clause(Vec<(ComponentId, State)>);

impl Clause {
    /// The component is in `state`, all that it requires is present, and what it excludes is absent.
    fn having(named: &Named, state: State) -> Self {
        let implied = (named.info)().implied().into_iter().map(|info| (info.id(), State::Present));
        let excluded = (named.info)().excluded().map(|info| (info.id(), State::Absent));
        Self(implied.chain(excluded).chain([(named.id(), state)]).collect())
    }

    fn contradicts(&self, other: &Self) -> bool {
        let clash =
            |a, b| a != b && (a == State::Absent || b == State::Absent || (a != State::Present && b != State::Present));
        self.0.iter().any(|&(id, state)| other.0.iter().any(|&(its_id, its)| id == its_id && clash(state, its)))
    }
}

/// Alternatives, of which an entity must meet one.
#[derive(Clone)]
pub(crate) struct Shape(Vec<Clause>);

impl Shape {
    pub(crate) fn of(term: &Term<'_>) -> Self {
        let anything = || Self(vec![Clause::default()]);
        match term {
            Term::Borrow(named, _) | Term::With(named) | Term::Since(named, _) => {
                Self(vec![Clause::having(named, State::Enabled)])
            }
            Term::Disabled(named) => Self(vec![Clause::having(named, State::Disabled)]),
            Term::Without(named) => Self(vec![Clause(vec![(named.id(), State::Absent)])]),
            Term::Peek(_) | Term::Implied(_) | Term::Optional(_) | Term::Consult(_) | Term::Member(_) => anything(),
            Term::All(terms) => terms.iter().fold(anything(), |shape, term| shape.and(&Self::of(term))),
            Term::Any(terms) => Self(terms.iter().flat_map(|term| Self::of(term).0).collect()),
        }
    }

    fn and(&self, other: &Self) -> Self {
        let both = self.compatible_pairs(other).map(|(a, b)| Clause([&a.0[..], &b.0[..]].concat()));
        Self(both.collect())
    }

    fn compatible_pairs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Clause, &'a Clause)> {
        self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b))).filter(|(a, b)| !a.contradicts(b))
    }

    /// Whether one entity could match both. Every pair of alternatives must rule that out.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.compatible_pairs(other).next().is_some()
    }

    pub(crate) fn asks_nothing(&self) -> bool {
        self.0.iter().any(|clause| clause.0.is_empty())
    }

    /// Whether a row of the table can match.
    pub(crate) fn matches(&self, storage: &Storage, table: TableId) -> bool {
        let holds = |&(id, state): &(ComponentId, State)| storage.table_has(table, id) == (state != State::Absent);
        self.0.iter().any(|clause| clause.0.iter().all(holds))
    }
}
