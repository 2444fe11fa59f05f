//! Which combinations of components a query matches, by real type.

use crate::identity::allocator::TableId;
use crate::identity::checks::term::Term;
use crate::identity::component::ComponentId;
use crate::storage::tables::Storage;

/// Has all of `with` and none of `without`.
#[derive(Clone, Default)]
struct Clause {
    /// Includes all that these require.
    with: Vec<ComponentId>,
    without: Vec<ComponentId>,
}

impl Clause {
    fn contradicts(&self, other: &Self) -> bool {
        let denies = |a: &Self, b: &Self| a.without.iter().any(|id| b.with.contains(id));
        denies(self, other) || denies(other, self)
    }
}

/// Alternatives, of which an entity must meet one.
#[derive(Clone)]
pub(crate) struct Shape(Vec<Clause>);

impl Shape {
    pub(crate) fn of(term: &Term<'_>) -> Self {
        let anything = || Self(vec![Clause::default()]);
        match term {
            Term::Borrow(named, _) | Term::With(named) => {
                let with = (named.info)().implied().iter().map(|info| info.id()).collect();
                Self(vec![Clause { with, without: Vec::new() }])
            }
            Term::Without(named) => Self(vec![Clause { with: Vec::new(), without: vec![(named.info)().id()] }]),
            Term::Peek(_) | Term::Implied(_) | Term::Optional(_) => anything(),
            Term::All(terms) => terms.iter().fold(anything(), |shape, term| shape.and(&Self::of(term))),
            Term::Any(terms) => Self(terms.iter().flat_map(|term| Self::of(term).0).collect()),
        }
    }

    fn and(&self, other: &Self) -> Self {
        let both = self.compatible_pairs(other).map(|(a, b)| Clause {
            with: [&a.with[..], &b.with[..]].concat(),
            without: [&a.without[..], &b.without[..]].concat(),
        });
        Self(both.collect())
    }

    fn compatible_pairs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Clause, &'a Clause)> {
        self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b))).filter(|(a, b)| !a.contradicts(b))
    }

    /// Whether one entity could match both. Every pair of alternatives must rule that out.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.compatible_pairs(other).next().is_some()
    }

    pub(crate) fn matches(&self, storage: &Storage, table: TableId) -> bool {
        let has = |id: &ComponentId| storage.table_has(table, *id);
        self.0.iter().any(|clause| clause.with.iter().all(has) && !clause.without.iter().any(has))
    }
}
