//! How query data is borrowed from a table.
//!
//! A fetch goes in three steps, each cheaper and more frequent than the last: a `State` for a
//! query, `Columns` for a span of rows, and an item for a row.
#![allow(unsafe_code)]

use std::ops::Range;
use std::slice;

use super::plan::QueryPlan;
use super::source::QuerySource;
use super::traits::TraitColumns;
use crate::check::term::Term;
use crate::component::info::ComponentId;
use crate::entity::location::{Location, TableId};
use crate::storage::metadata::Tick;
use crate::storage::store::{ColumnStarts, Storage};
use crate::util::sealed::Sealed;

/// What rows are opened for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Open {
    /// Views alone.
    Read,
    /// Items and slices too, which is noted in the change log.
    Write,
    /// The same, but the caller finds out for itself whether the [single links](Fetch::SINGLE_LINKS) change.
    WriteComparingLinks,
    /// Only to note that those have changed.
    LogLinks,
}

/// The ids of the components that a fetch's `TERM` names, in order.
pub struct Ids<'a> {
    pub(super) rest: slice::Iter<'a, ComponentId>,
    /// The columns of the next two, if they have been looked up already.
    pub(super) known: (Option<ColumnStarts<'a>>, Option<ColumnStarts<'a>>),
    /// Whether a disabled component counts as absent.
    pub(super) heed_disabled: bool,
    /// Likewise for the links that it follows, and the traits that it names.
    pub(super) hops: slice::Iter<'a, QueryPlan>,
    pub(super) traits: slice::Iter<'a, TraitColumns>,
    /// What the entities that those links lead to are tested with.
    pub(super) source: QuerySource<'a>,
    pub(super) since: Tick,
}

impl QueryPlan {
    /// Looks up the columns that `D` fetches.
    ///
    /// # Safety
    /// `D` fetches the components that this plan was made for, in the same order.
    #[inline(always)]
    pub(crate) unsafe fn state<'w, D: Fetch>(&'w self, source: QuerySource<'w>, since: Tick) -> D::State<'w> {
        // SAFETY: `D` fetches this plan's components, as this function requires, and no columns are passed.
        unsafe { self.state_from::<D>(source, since, None) }
    }

    /// [`state`](Self::state), for a caller that may have looked up the first two components already.
    ///
    /// # Safety
    /// `D` fetches the components that this plan was made for, in the same order. `first` is `None`, or what
    /// [`first_starts`](Self::first_starts) gives for this plan and `storage`.
    #[inline(always)]
    pub(super) unsafe fn state_from<'w, D: Fetch>(
        &'w self,
        source: QuerySource<'w>,
        since: Tick,
        first: Option<[ColumnStarts<'w>; 2]>,
    ) -> D::State<'w> {
        let known = if let Some([first, second]) = first { (Some(first), Some(second)) } else { (None, None) };
        let (rest, hops, traits) = (self.ids.iter(), self.hops.iter(), self.traits.iter());
        D::state(source.storage, &mut Ids { rest, known, heed_disabled: true, hops, traits, source, since })
    }

    /// Must come before each use, since the world may have changed since the last.
    #[inline(always)]
    pub(crate) fn begin_use<D: Fetch>(&self) {
        if const { D::FOLLOWS_LINKS } {
            self.forget_climbs();
        }
    }
}

/// What a query fetches: [`Entity`](crate::Entity), `&T`, `&mut T`, [`Mut<T>`](crate::Mut), an `Option` of data,
/// [`Has<T>`](crate::Has), [`EvenDisabled`](crate::EvenDisabled), [`Via`](crate::Via), [`Nearest`](crate::Nearest),
/// [`Each`](crate::Each), a tuple of up to 16 of these, or a struct with
/// [`#[derive(QueryData)]`](macro@crate::QueryData).
///
/// # Safety
/// Do not implement it by hand. Types that differ only in lifetimes must fetch alike.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not query data: take a `#[derive(Component)]` type as `&T` or `&mut T`, or add `#[derive(QueryData)]` to a struct of such borrows",
    label = "not query data",
    note = "a filter such as `With<T>` goes in the second argument of `Query`, or in `.filtered::<..>()`"
)]
pub unsafe trait QueryData {
    #[doc(hidden)]
    type Fetch: Fetch;
}

/// [`QueryData`] that changes nothing.
///
/// # Safety
/// Do not implement it by hand: all data that only reads has it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not query data: take a `#[derive(Component)]` type as `&T` or `&mut T`, or add `#[derive(QueryData)]` to a struct of such borrows",
    label = "not query data",
    note = "a filter such as `With<T>` goes in the second argument of `Query`, or in `.filtered::<..>()`"
)]
pub unsafe trait ReadOnlyData: QueryData {}

// SAFETY: the bound says so.
unsafe impl<D: QueryData> ReadOnlyData for D where <D::Fetch as Fetch>::Writes: OnlyReads<D> {}

/// Holds for a fetch that changes nothing.
#[diagnostic::on_unimplemented(
    message = "`{D}` borrows a component mutably, and this only reads: use `query_mut`, or `&T`",
    label = "has a `&mut`"
)]
pub trait OnlyReads<D> {}

#[diagnostic::do_not_recommend]
impl<D> OnlyReads<D> for ReadOnly {}

/// The machinery behind [`QueryData`]. It cannot be implemented outside this crate.
///
/// # Safety
/// `TERM` names every component that is fetched, in the order in which `state` takes their ids,
/// with `Mode::Write` for each that an item or a slice can change. Views change nothing. `Writes`
/// is `ReadOnly` only if items and slices change nothing either. `FOLLOWS_LINKS` is set if `TERM` has a hop.
pub unsafe trait Fetch: Sealed + 'static {
    /// What it matches and borrows.
    const TERM: Term<'static>;
    /// Whether items can change components.
    type Writes: Writes;

    /// What one row gives.
    type Item<'a>;
    /// What one row gives through a shared borrow of the query.
    type View<'a>;
    /// What a span gives.
    type Slices<'a>;
    /// What a span gives through a shared borrow of the query.
    type SliceViews<'a>;

    /// Finds columns by table.
    type State<'w>: Copy;
    /// The start of a span in each column.
    type Columns: Copy;
    /// Columns with no rows.
    const NONE: Self::Columns;

    /// Looks up this fetch's components.
    fn state<'w>(storage: &'w Storage, ids: &mut Ids<'w>) -> Self::State<'w>;

    /// Whether the row has what this needs, enabled.
    fn matches(state: Self::State<'_>, at: Location) -> bool;

    /// Opens `rows` of `table`, for the use that `open` says.
    ///
    /// # Safety
    /// `table` matches, and `rows` are in use. Unless it only reads, the caller has the claims of `TERM`. An `Option`
    /// goes by the first of the rows.
    unsafe fn columns(state: Self::State<'_>, table: TableId, rows: &Range<usize>, open: Open) -> Self::Columns;

    /// Whether it reaches other entities. Then a row that passes the query's tests may still not match, and an item or a
    /// view may be taken only from the columns that [`follow`](Self::follow) has left for that row. There are no slices.
    const FOLLOWS_LINKS: bool = false;

    /// Reads the row's links, and opens the rows that they lead to in `columns`. Tells whether those match.
    ///
    /// # Safety
    /// `columns` are a copy of the span's, and `row` is within it. The caller has the claims of `TERM`, and no item that
    /// could write a link on the way is in use.
    #[inline(always)]
    unsafe fn follow(_state: &Self::State<'_>, _columns: &mut Self::Columns, _row: usize, _open: Open) -> bool {
        true
    }

    /// # Safety
    /// `row` is within the span, and the borrows of `TERM` on it are the caller's for `'a`.
    unsafe fn item<'a>(columns: Self::Columns, row: usize) -> Self::Item<'a>;

    /// # Safety
    /// `row` is within the span, and nothing writes what `TERM` borrows of it for `'a`.
    unsafe fn view<'a>(columns: Self::Columns, row: usize) -> Self::View<'a>;

    /// # Safety
    /// The first `len` rows are within the span, and the borrows of `TERM` on them are the caller's for `'a`.
    unsafe fn slices<'a>(columns: Self::Columns, len: usize) -> Self::Slices<'a>;

    /// # Safety
    /// The first `len` rows are within the span, and nothing writes what `TERM` borrows of them for `'a`.
    unsafe fn slice_views<'a>(columns: Self::Columns, len: usize) -> Self::SliceViews<'a>;

    /// How many link fields its `&mut T`s have, counting only the types whose fields each name at most one entity.
    const SINGLE_LINKS: usize = 0;

    /// Sets the first [`SINGLE_LINKS`](Self::SINGLE_LINKS) of `links` to what those fields name. One that names
    /// several entities after all is left as it is.
    ///
    /// # Safety
    /// `row` is within the span, and no item that could write it is in use.
    #[inline(always)]
    unsafe fn read_links(_columns: Self::Columns, _row: usize, _links: &mut [u64]) {}

    /// What a loop takes as a function argument, so that the optimiser knows that it has no alias.
    type Unaliased<'a>;

    /// # Safety
    /// The first `len` rows are within the span, and the borrows of `TERM` on them are the caller's for `'a`.
    unsafe fn unaliased<'a>(columns: Self::Columns, len: usize) -> Self::Unaliased<'a>;

    /// `columns` again, reached through the `unaliased` that was made from them.
    fn reopen(columns: Self::Columns, unaliased: Self::Unaliased<'_>) -> Self::Columns;

    /// Calls `visit` with each row of a span, and the columns from which to take its item.
    ///
    /// # Safety
    /// The first `len` rows are within the span, and the borrows of `TERM` on them are the caller's.
    #[inline(always)]
    unsafe fn each(columns: Self::Columns, len: usize, mut visit: impl FnMut(&Self::Columns, usize))
    where
        Self: Sized,
    {
        // SAFETY: a tuple of one has the columns and the borrows of its element.
        unsafe {
            <(Self,)>::each(
                (columns,),
                len,
                #[inline(always)]
                |(columns,), row| visit(columns, row),
            );
        }
    }
}

/// The columns from which to take the item of `row`, or `None` if its links lead nowhere that matches.
///
/// # Safety
/// As [`Fetch::follow`], with the span's `columns`.
#[inline(always)]
pub(super) unsafe fn followed<D: Fetch>(
    state: &D::State<'_>,
    mut columns: D::Columns,
    row: usize,
    open: Open,
) -> Option<D::Columns> {
    // SAFETY: `columns` have been copied, and the caller vouches for the rest.
    if const { D::FOLLOWS_LINKS } && !unsafe { D::follow(state, &mut columns, row, open) } {
        None
    } else {
        Some(columns)
    }
}

/// Opens one row as a span of its own, and follows its links.
///
/// # Safety
/// The table matches, the row is in use, and the caller has the claims of `D` on it. No item that could write a link on
/// the way is in use.
#[inline(always)]
pub(crate) unsafe fn open_row<D: Fetch>(
    state: D::State<'_>,
    Location { table, row }: Location,
    open: Open,
) -> Option<D::Columns> {
    // SAFETY: the table matches and the row is in use, so it can be opened, and it is row 0 of that span. The caller has
    // the claims, and has lent nothing that could write a link on the way.
    unsafe { followed::<D>(&state, D::columns(state, table, &(row as usize..row as usize + 1), open), 0, open) }
}

/// Whether a fetch can change components: [`ReadOnly`] or [`Writing`].
pub trait Writes {
    /// Whether this or the other can.
    type Or<Other: Writes>: Writes;
    /// `R` for a read-only fetch, and otherwise `W`.
    type Pick<R, W>;
    /// Calls the function for `Pick`.
    fn pick<R, W>(read_only: impl FnOnce() -> R, writing: impl FnOnce() -> W) -> Self::Pick<R, W>;
}

/// The fetch changes nothing.
pub struct ReadOnly;
/// The fetch can change components.
pub struct Writing;

impl Writes for ReadOnly {
    type Or<Other: Writes> = Other;
    type Pick<R, W> = R;

    #[inline(always)]
    fn pick<R, W>(read_only: impl FnOnce() -> R, _: impl FnOnce() -> W) -> R {
        read_only()
    }
}

impl Writes for Writing {
    type Or<Other: Writes> = Self;
    type Pick<R, W> = W;

    #[inline(always)]
    fn pick<R, W>(_: impl FnOnce() -> R, writing: impl FnOnce() -> W) -> W {
        writing()
    }
}
