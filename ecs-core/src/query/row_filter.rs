//! The conditions that can differ between the rows of one table: disabled components, stamps and
//! family membership. They are worked out 64 rows at a time.
#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::source::QuerySource;
use crate::check::term::{NamedFamily, Stamp, Term};
use crate::component::info::ComponentId;
use crate::entity::location::{Location, TableId};
use crate::storage::metadata::{Stamps, Tick};
use crate::storage::store::Storage;

#[derive(Clone)]
enum Test {
    Enabled(ComponentId),
    Disabled(ComponentId),
    Lacks(ComponentId),
    Since(ComponentId, Stamp),
    Member(NamedFamily),
    All(Vec<Test>),
    Any(Vec<Test>),
}

impl Test {
    fn admits(&self, has: &impl Fn(ComponentId) -> bool) -> bool {
        match self {
            Self::Enabled(id) | Self::Disabled(id) => has(*id),
            Self::Lacks(id) => !has(*id),
            Self::Since(..) | Self::Member(_) => true,
            Self::All(tests) => tests.iter().all(|test| test.admits(has)),
            Self::Any(tests) => tests.iter().any(|test| test.admits(has)),
        }
    }

    fn asks_nothing(&self) -> bool {
        matches!(self, Self::All(tests) if tests.iter().all(Self::asks_nothing))
    }
}

/// What a query asks of each row.
#[derive(Clone)]
pub(super) struct RowTests {
    test: Test,
    /// Components under an `Option`: a span ends where one of them is disabled or enabled.
    optional: Vec<ComponentId>,
    families: Vec<NamedFamily>,
    /// Whether every row passes in a matching table that has no disabled row.
    pub(super) only_enabled: bool,
}

impl RowTests {
    pub(super) fn new(term: &Term<'_>) -> Self {
        let mut tests =
            Self { test: Test::All(Vec::new()), optional: Vec::new(), families: Vec::new(), only_enabled: true };
        tests.test = tests.compile(term);
        tests
    }

    fn compile(&mut self, term: &Term<'_>) -> Test {
        self.only_enabled &= !matches!(term, Term::Disabled(_) | Term::Since(..) | Term::Member(_));
        match *term {
            Term::Borrow(named, _) | Term::With(named) => Test::Enabled(named.id()),
            Term::Without(named) => Test::Lacks(named.id()),
            Term::Disabled(named) => Test::Disabled(named.id()),
            Term::Since(named, stamp) => Test::All(vec![Test::Enabled(named.id()), Test::Since(named.id(), stamp)]),
            Term::Member(family) => {
                self.families.push(family);
                Test::Member(family)
            }
            Term::All(terms) => Test::All(terms.iter().map(|term| self.compile(term)).collect()),
            Term::Any(terms) => Test::Any(terms.iter().map(|term| self.compile(term)).collect()),
            Term::Optional(inner) => {
                inner.for_each_leaf(&mut |leaf| {
                    if let Term::Borrow(named, _) = leaf {
                        self.optional.push(named.id());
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

/// A query's tests, in a world whose families it has settled.
#[derive(Clone, Copy)]
pub(super) struct RowFilter<'w> {
    tests: &'w RowTests,
    source: QuerySource<'w>,
    since: Tick,
}

/// Where the search for spans has got to in one table.
#[derive(Clone, Copy)]
pub(super) struct Search {
    pub(super) table: TableId,
    next_word: usize,
    /// In the word before that: the rows that pass and have not been given, and those that must
    /// start a span.
    passing: u64,
    cuts: u64,
}

impl<'w> RowFilter<'w> {
    /// # Safety
    /// The caller has the claims of the query, and has settled its tests since anyone else wrote.
    /// It asks about no row that it has lent mutably.
    #[inline(always)]
    pub(super) unsafe fn new(tests: &'w RowTests, source: QuerySource<'w>, since: Tick) -> Self {
        Self { tests, source, since }
    }

    pub(super) fn asks_only_enabled(self) -> bool {
        self.tests.only_enabled
    }

    pub(super) fn passes(self, at: Location) -> bool {
        self.mask(&self.tests.test, at.table, at.row as usize / 64, 1 << (at.row % 64)) != 0
    }

    /// `None` if no row of the table can pass.
    pub(super) fn search(self, table: TableId) -> Option<Search> {
        self.may_pass(&self.tests.test, table).then_some(Search { table, next_word: 0, passing: 0, cuts: 0 })
    }

    fn new_stamps(self, component: ComponentId, table: TableId, stamp: Stamp) -> Option<&'w Stamps> {
        self.source
            .storage
            .metadata
            .stamps(component, table, stamp)
            .filter(|stamps| stamps.newest.load(Relaxed) > self.since)
    }

    fn may_pass(self, test: &Test, table: TableId) -> bool {
        match test {
            Test::Disabled(_) => self.source.storage.table(table).has_disabled(),
            Test::Since(component, stamp) => self.new_stamps(*component, table, *stamp).is_some(),
            Test::All(tests) => tests.iter().all(|test| self.may_pass(test, table)),
            Test::Any(tests) => tests.iter().any(|test| self.may_pass(test, table)),
            Test::Enabled(_) | Test::Lacks(_) | Test::Member(_) => true,
        }
    }

    /// The next span of the table, and the search after it.
    pub(super) fn next(self, mut search: Search) -> Option<(Range<usize>, Search)> {
        while search.passing == 0 {
            search = self.next_word(search)?;
        }
        let mut offset = search.passing.trailing_zeros();
        let start = (search.next_word - 1) * 64 + offset as usize;
        search.cuts &= !(1 << offset);
        loop {
            let end = offset + ((search.passing & !search.cuts) >> offset).trailing_ones();
            search.passing &= u64::MAX.checked_shl(end).unwrap_or(0);
            match (end == 64).then(|| self.next_word(search)).flatten() {
                Some(next) => (search, offset) = (next, 0),
                None => return Some((start..(search.next_word - 1) * 64 + end as usize, search)),
            }
        }
    }

    fn next_word(self, Search { table, next_word: word, .. }: Search) -> Option<Search> {
        let storage = self.source.storage;
        let rows = storage.table(table).len().checked_sub(word * 64).filter(|&rows| rows > 0)?;
        let cuts = self.tests.optional.iter().fold(0, |cuts, &component| {
            let disabled = |word| storage.metadata.disabled_word(component, table, word);
            cuts | (disabled(word) ^ (disabled(word) << 1 | word.checked_sub(1).map_or(0, disabled) >> 63))
        });
        let passing = self.mask(&self.tests.test, table, word, u64::MAX >> (64 - rows.min(64)));
        Some(Search { table, next_word: word + 1, passing, cuts })
    }

    /// Those of the rows `among` that pass. It looks at no other.
    fn mask(self, test: &Test, table: TableId, word: usize, among: u64) -> u64 {
        let storage = self.source.storage;
        match *test {
            _ if among == 0 => 0,
            Test::Enabled(id) if storage.table_has(table, id) => {
                among & !storage.metadata.disabled_word(id, table, word)
            }
            Test::Lacks(id) if !storage.table_has(table, id) => among,
            Test::Enabled(_) | Test::Lacks(_) => 0,
            Test::Disabled(id) => among & storage.metadata.disabled_word(id, table, word),
            Test::Since(id, stamp) => self.new_stamps(id, table, stamp).map_or(0, |stamps| {
                rows_where(among, |offset| stamps.rows[word * 64 + offset].load(Relaxed) > self.since)
            }),
            Test::Member(family) => self.source.families.members_among(family, storage, table, word, among),
            Test::All(ref tests) => tests.iter().fold(among, |left, test| self.mask(test, table, word, left)),
            Test::Any(ref tests) => {
                tests.iter().fold(0, |found, test| found | self.mask(test, table, word, among & !found))
            }
        }
    }
}

#[inline(always)]
pub(crate) fn rows_where(mut among: u64, passes: impl Fn(usize) -> bool) -> u64 {
    let mut passing = 0;
    while among != 0 {
        passing |= u64::from(passes(among.trailing_zeros() as usize)) << among.trailing_zeros();
        among &= among - 1;
    }
    passing
}
