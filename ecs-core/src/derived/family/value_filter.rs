//! The functions that a matcher asks about an entity's values.

use std::ops::Range;

use crate::check::term::{NamedComponent, Term};
use crate::component::info::{Component, ComponentId};
use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::storage::metadata::DisabledWords;
use crate::storage::store::Storage;
use crate::util::cpu;
use crate::util::tuples::for_each_tuple;
use crate::util::words::{retain_bits, word_where};

/// A parameter of a value filter. No other crate can name this trait.
pub trait FilterParam {
    /// The component that it reads, and whether the entity must have it.
    const READS: Option<(&'static NamedComponent, bool)>;
    /// The same, for the compiler's checks.
    const TERM: Term<'static>;
    /// The parameter, with the lifetime of one call.
    type Item<'a>;
    /// `None` if the entity lacks what it must have.
    fn get(storage: &Storage, entity: Entity, at: Location) -> Option<Self::Item<'_>>;

    /// What it reads of some rows of one table.
    type Column<'a>: Copy;

    /// `rows` start at a multiple of 64. `None` if the table lacks what an entity must have.
    fn column(storage: &Storage, table: TableId, rows: Range<usize>) -> Option<Self::Column<'_>>;

    /// What it reads of one word of rows.
    type Word<'a>: Copy;

    /// The `len` rows of the column from `start` on, which are those of the table's word number `word`. With them comes
    /// a bit for each that has what an entity must have.
    fn word<'a>(column: Self::Column<'a>, start: usize, len: usize, word: usize) -> (Self::Word<'a>, u64);

    /// The parameter for one row of a word.
    fn item<'a>(word: Self::Word<'a>, row: usize) -> Self::Item<'a>;
}

impl<T: Component> FilterParam for &T {
    const READS: Option<(&'static NamedComponent, bool)> = Some((NamedComponent::of::<T>(), true));
    const TERM: Term<'static> =
        Term::All(&[Term::With(NamedComponent::of::<T>()), Term::Consult(NamedComponent::of::<T>())]);
    type Item<'a> = &'a T;

    #[inline]
    fn get(storage: &Storage, _: Entity, at: Location) -> Option<&T> {
        storage.get_enabled(at)
    }

    type Column<'a> = (&'a [T], DisabledWords<'a>);
    type Word<'a> = &'a [T];

    #[inline]
    fn column(storage: &Storage, table: TableId, rows: Range<usize>) -> Option<Self::Column<'_>> {
        Some((storage.column(table, rows)?, storage.metadata.disabled(ComponentId::of::<T>(), table)))
    }

    #[inline(always)]
    fn word<'a>((values, disabled): Self::Column<'a>, start: usize, len: usize, word: usize) -> (Self::Word<'a>, u64) {
        (&values[start..][..len], !disabled.word(word))
    }

    #[inline(always)]
    fn item<'a>(values: Self::Word<'a>, row: usize) -> Self::Item<'a> {
        &values[row]
    }
}

impl<T: Component> FilterParam for Option<&T> {
    const READS: Option<(&'static NamedComponent, bool)> = Some((NamedComponent::of::<T>(), false));
    const TERM: Term<'static> = Term::Consult(NamedComponent::of::<T>());
    type Item<'a> = Option<&'a T>;

    #[inline]
    fn get(storage: &Storage, _: Entity, at: Location) -> Option<Option<&T>> {
        Some(storage.get_enabled(at))
    }

    type Column<'a> = (Option<&'a [T]>, DisabledWords<'a>);
    type Word<'a> = (Option<&'a [T]>, u64);

    #[inline]
    fn column(storage: &Storage, table: TableId, rows: Range<usize>) -> Option<Self::Column<'_>> {
        Some((storage.column(table, rows), storage.metadata.disabled(ComponentId::of::<T>(), table)))
    }

    #[inline(always)]
    fn word<'a>((values, disabled): Self::Column<'a>, start: usize, len: usize, word: usize) -> (Self::Word<'a>, u64) {
        ((values.map(|values| &values[start..][..len]), disabled.word(word)), u64::MAX)
    }

    #[inline(always)]
    fn item<'a>((values, disabled): Self::Word<'a>, row: usize) -> Self::Item<'a> {
        values.filter(|_| disabled >> row & 1 == 0).map(|values| &values[row])
    }
}

impl FilterParam for Entity {
    const READS: Option<(&'static NamedComponent, bool)> = None;
    const TERM: Term<'static> = Term::ALWAYS;
    type Item<'a> = Entity;

    #[inline]
    fn get(_: &Storage, entity: Entity, _: Location) -> Option<Entity> {
        Some(entity)
    }

    type Column<'a> = &'a [Entity];
    type Word<'a> = &'a [Entity];

    #[inline]
    fn column(storage: &Storage, table: TableId, rows: Range<usize>) -> Option<Self::Column<'_>> {
        Some(&storage.table(table).entities()[rows])
    }

    #[inline(always)]
    fn word<'a>(entities: Self::Column<'a>, start: usize, len: usize, _: usize) -> (Self::Word<'a>, u64) {
        (&entities[start..][..len], u64::MAX)
    }

    #[inline(always)]
    fn item<'a>(entities: Self::Word<'a>, row: usize) -> Self::Item<'a> {
        entities[row]
    }
}

mod sealed {
    pub trait Filter<Params> {}
}

/// A function for [`Matcher::filter`](crate::Matcher::filter): it takes `&T`, `Option<&T>` and
/// [`Entity`] parameters, and returns `bool`.
#[diagnostic::on_unimplemented(
    message = "a family's filter takes `&T`, `Option<&T>` or `Entity` parameters, with their types written out, and returns `bool`",
    label = "not such a function",
    note = "each `T` needs `#[derive(Component)]`"
)]
pub trait ValueFilter<Params>: sealed::Filter<Params> + Send + Sync + 'static {
    #[doc(hidden)]
    const READS: &'static [Option<(&'static NamedComponent, bool)>];
    #[doc(hidden)]
    const TERM: Term<'static>;
    #[doc(hidden)]
    fn passes(&self, storage: &Storage, entity: Entity, at: Location) -> bool;

    /// Clears the bits of the rows that fail. It is asked about no row whose bit is clear.
    #[doc(hidden)]
    fn retain(&self, storage: &Storage, table: TableId, first_word: usize, words: &mut [u64]);
}

/// Calls a filter through a function that has one `Fn` bound, since the impl below has two.
macro_rules! call {
    ($filter:expr, $($T:ident $t:ident),+) => {{
        #[allow(clippy::too_many_arguments)]
        #[inline(always)]
        fn call<$($T),+>(function: impl Fn($($T),+) -> bool, $($t: $T),+) -> bool {
            function($($t),+)
        }
        call($filter, $($t),+)
    }};
}

macro_rules! value_filter {
    () => {};
    ($($T:ident $t:ident),+) => {
        impl<Call: Fn($($T),+) -> bool, $($T: FilterParam),+> sealed::Filter<($($T,)+)> for Call {}

        // The first `Fn` bound finds the parameters' types, and the second is the one that is used.
        #[diagnostic::do_not_recommend]
        impl<Call, $($T: FilterParam),+> ValueFilter<($($T,)+)> for Call
        where
            Call: Fn($($T),+) -> bool + for<'a> Fn($($T::Item<'a>),+) -> bool + Send + Sync + 'static,
        {
            const READS: &'static [Option<(&'static NamedComponent, bool)>] = &[$($T::READS),+];
            const TERM: Term<'static> = Term::All(&[$($T::TERM),+]);

            #[inline]
            fn passes(&self, storage: &Storage, entity: Entity, at: Location) -> bool {
                $(let Some($t) = $T::get(storage, entity, at) else { return false };)+
                call!(self, $($T $t),+)
            }

            fn retain(&self, storage: &Storage, table: TableId, first_word: usize, words: &mut [u64]) {
                let rows = first_word * 64..storage.table(table).len().min((first_word + words.len()) * 64);
                $(let Some($t) = $T::column(storage, table, rows.clone()) else { return words.fill(0) };)+
                cpu::dispatch(#[inline(always)] move || {
                    for (index, bits) in words.iter_mut().enumerate().filter(|(_, bits)| **bits != 0) {
                        let (start, word) = (index * 64, first_word + index);
                        // With a length that is a constant, the loop over a full word has no bounds check.
                        if *bits == u64::MAX $(&& $T::word($t, start, 64, word).1 == u64::MAX)+ {
                            $(let ($t, _) = $T::word($t, start, 64, word);)+
                            *bits = word_where(#[inline(always)] |row| {
                                $(let $t = $T::item($t, row);)+
                                call!(self, $($T $t),+)
                            });
                        } else {
                            $(
                                let ($t, present) = $T::word($t, start, (rows.len() - start).min(64), word);
                                *bits &= present;
                            )+
                            *bits = retain_bits(*bits, |row| {
                                $(let $t = $T::item($t, row);)+
                                call!(self, $($T $t),+)
                            });
                        }
                    }
                });
            }
        }
    };
}
for_each_tuple!(value_filter);
