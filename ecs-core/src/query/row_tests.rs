//! A query's term as tests on one row, by component id.
//!
//! A plan compiles them once. They decide which tables can match, and a `RowFilter` applies them to the rows of those.

use super::source::QuerySource;
use crate::check::term::{NamedFamily, Stamp, Term};
use crate::component::info::ComponentId;
use crate::entity::location::TableId;
use crate::storage::store::Storage;

#[derive(Clone)]
pub(super) enum Test {
    Enabled(ComponentId),
    Disabled(ComponentId),
    /// Enabled or disabled.
    Has(ComponentId),
    Lacks(ComponentId),
    Since(ComponentId, Stamp),
    Member(NamedFamily),
    All(Vec<Test>),
    Any(Vec<Test>),
}

impl Test {
    fn admits(&self, has: &impl Fn(ComponentId) -> bool) -> bool {
        match self {
            Self::Enabled(id) | Self::Disabled(id) | Self::Has(id) => has(*id),
            Self::Lacks(id) => !has(*id),
            Self::Since(..) | Self::Member(_) => true,
            Self::All(tests) => tests.iter().all(|test| test.admits(has)),
            Self::Any(tests) => tests.iter().any(|test| test.admits(has)),
        }
    }

    /// Whether it may read stamps or values, and not only which rows are disabled.
    fn reads_rows(&self) -> bool {
        match self {
            Self::Enabled(_) | Self::Disabled(_) | Self::Has(_) | Self::Lacks(_) => false,
            Self::Since(..) | Self::Member(_) => true,
            Self::All(tests) | Self::Any(tests) => tests.iter().any(Self::reads_rows),
        }
    }

    fn asks_for_enabled(&self) -> bool {
        match self {
            Self::Enabled(_) => true,
            Self::All(tests) | Self::Any(tests) => tests.iter().any(Self::asks_for_enabled),
            _ => false,
        }
    }

    fn even_disabled(self) -> Self {
        match self {
            Self::Enabled(id) => Self::Has(id),
            Self::All(tests) => Self::All(tests.into_iter().map(Self::even_disabled).collect()),
            Self::Any(tests) => Self::Any(tests.into_iter().map(Self::even_disabled).collect()),
            other => other,
        }
    }

    fn asks_nothing(&self) -> bool {
        matches!(self, Self::All(tests) if tests.iter().all(Self::asks_nothing))
    }
}

/// What a query asks of each row.
#[derive(Clone)]
pub(super) struct RowTests {
    pub(super) test: Test,
    /// Components under an `Option`: a span ends where one of them is disabled or enabled.
    pub(super) optional: Vec<ComponentId>,
    families: Vec<NamedFamily>,
    /// Whether every row passes in a matching table that has no disabled row.
    pub(super) only_enabled: bool,
    /// Whether it passes entities that are disabled as a whole: it has an `EvenDisabled`, and asks for nothing enabled.
    pub(super) sees_disabled_entities: bool,
}

fn has_even_disabled(term: &Term<'_>) -> bool {
    match term {
        Term::EvenDisabled(_) => true,
        Term::Optional(inner) => has_even_disabled(inner),
        Term::All(terms) | Term::Any(terms) => terms.iter().any(has_even_disabled),
        _ => false,
    }
}

impl RowTests {
    pub(super) fn new(term: &Term<'_>) -> Self {
        let mut tests = Self {
            test: Test::All(Vec::new()),
            optional: Vec::new(),
            families: Vec::new(),
            only_enabled: true,
            sees_disabled_entities: false,
        };
        tests.test = tests.compile(term);
        tests.sees_disabled_entities = has_even_disabled(term) && !tests.test.asks_for_enabled();
        tests
    }

    fn compile(&mut self, term: &Term<'_>) -> Test {
        self.only_enabled &= !matches!(term, Term::Disabled(_) | Term::Since(..) | Term::Member(_));
        match *term {
            Term::Borrow(named, _) | Term::With(named) => Test::Enabled(named.id()),
            // Where the link leads is for the fetch to find out.
            Term::Follow(hop) => Test::Enabled(hop.link.holder.id()),
            Term::Implements(all, mode) => {
                Test::Any(all().reached(mode.writes()).map(|(_, info)| Test::Enabled(info.id())).collect())
            }
            Term::Without(named) => Test::Lacks(named.id()),
            Term::Disabled(named) => Test::Disabled(named.id()),
            Term::Since(named, stamp) => Test::All(vec![Test::Enabled(named.id()), Test::Since(named.id(), stamp)]),
            Term::Member(family) => {
                self.families.push(family);
                Test::Member(family)
            }
            Term::All(terms) => {
                // Flat, so that testing one row is one loop.
                let tests = terms.iter().flat_map(|term| match self.compile(term) {
                    Test::All(inner) => inner,
                    other => vec![other],
                });
                let mut tests: Vec<_> = tests.collect();
                // The flags first. They are quick, and the rows that they rule out may be another query's.
                tests.sort_by_key(Test::reads_rows);
                Test::All(tests)
            }
            Term::Any(terms) => Test::Any(terms.iter().map(|term| self.compile(term)).collect()),
            Term::EvenDisabled(inner) => self.compile(inner).even_disabled(),
            Term::Optional(inner) => {
                inner.for_each_borrow(&mut |info, _| self.optional.push(info.id()));
                inner.for_each_leaf(&mut |leaf| {
                    if let Term::Follow(hop) = leaf {
                        self.optional.push(hop.link.holder.id());
                    }
                });
                Test::All(Vec::new())
            }
            Term::Peek(_) | Term::Consult(_) => Test::All(Vec::new()),
        }
    }

    /// Whether a row of the table can pass.
    pub(super) fn admit(&self, storage: &Storage, table: TableId) -> bool {
        self.test.admits(&|id| storage.table_has(table, id))
    }

    /// Whether a row's answer can change while the world's structure does not.
    pub(super) fn reads_rows(&self) -> bool {
        self.test.reads_rows()
    }

    pub(super) fn asks_nothing(&self) -> bool {
        self.test.asks_nothing()
    }

    /// Brings its families up to date. What the query writes after this changes no row's answer.
    pub(super) fn catch_up_families(&self, source: QuerySource<'_>) {
        for &family in &self.families {
            source.families.catch_up(family, source.storage);
        }
    }
}
