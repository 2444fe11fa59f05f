//! The fetch that follows a link, for `Via` and `Nearest`.
//!
//! A span opens only the column that holds the links. For each row, `follow` reads the link, looks the target up in a
//! plan of its own, and opens that one row as a span. The item is then that of row 0 there.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use super::climb::{climb, parent_of};
use super::data::MayWrite;
use super::fetch::{Fetch, Ids, Open, QueryData, ReadOnly, open_row};
use super::filter::QueryFilter;
use super::finder::Finder;
use super::plan_cache::QueryType;
use super::read::{ColumnState, Read};
use super::via::{Nearest, Via};
use crate::check::term::{Hop, NamedLink, Need, Term};
use crate::component::single_link::{SingleLink, target_of};
use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::storage::store::Storage;
use crate::util::sealed::Sealed;

/// How far a link is followed, and what the data is wrapped in.
pub trait Route: Sealed + 'static {
    /// Whether it goes on until an entity matches.
    const CLIMBS: bool;
    /// The wrapper.
    type Wrapped<L, D, F>: From<D>;
}

/// The route of a [`Via`].
pub struct OneHop;
/// The route of a [`Nearest`].
pub struct Climbing;

impl Sealed for OneHop {}
impl Sealed for Climbing {}

impl Route for OneHop {
    const CLIMBS: bool = false;
    type Wrapped<L, D, F> = Via<L, D, F>;
}

impl Route for Climbing {
    const CLIMBS: bool = true;
    type Wrapped<L, D, F> = Nearest<L, D, F>;
}

/// Stands for the slices of data that is reached through a link. There are none, since the targets are not neighbours.
pub enum NoChunksThroughALink {}

/// Fetches `D` from where the link `L` leads.
pub struct Follow<R, L, D, F>(Invariant<(R, L, D, F)>);

type Invariant<T> = PhantomData<fn(T) -> T>;

impl<R, L, D, F> Sealed for Follow<R, L, D, F> {}
impl<R, L, D: Fetch<Writes: SuitsAQuery>, F> MayWrite for Follow<R, L, D, F> {}

/// Holds for what a query may do through a link.
#[diagnostic::on_unimplemented(
    message = "a query cannot write through a link, since two entities may link to one: take `Via<L, Entity>` and call `get_mut`, or make the `Via` a system's parameter",
    label = "has a `&mut` behind a link"
)]
pub trait SuitsAQuery {}

#[diagnostic::do_not_recommend]
impl SuitsAQuery for ReadOnly {}

impl<R: Route, L: SingleLink, D: Fetch, F: QueryFilter> Follow<R, L, D, F> {
    const HOP: Hop = {
        let target = QueryType::of::<D, F>().term;
        Hop { link: NamedLink::of::<L>(), climbs: R::CLIMBS, target, need: Need::Query(target) }
    };

    /// Opens `target`, if it matches. `own` is where the link starts.
    ///
    /// # Safety
    /// As [`Fetch::follow`].
    #[inline(always)]
    unsafe fn open(
        finder: &Finder<'_>,
        state: D::State<'_>,
        own: Location,
        target: Entity,
        open: Open,
    ) -> Option<D::Columns> {
        let at = finder.locate(target)?;
        // A loop that goes down this link writes its own row too. The world refuses a link to oneself, but a link type
        // with interior mutability could still give one.
        if const { Self::HOP.link.field.acyclic } && at == own {
            return None;
        }
        // SAFETY: the finder's plan is that of `D`, so the table matches, and a living entity's row is in use. The hop
        // claims `D` on every entity that matches.
        unsafe { open_row::<D>(state, at, open) }
    }
}

// SAFETY: `TERM` names the link's holder, which is only read, and has the term of `D` and `F` for the target. Items and
// views are those of `D`, from the columns that `follow` has opened.
unsafe impl<R: Route, L: SingleLink, D: Fetch, F: QueryFilter> Fetch for Follow<R, L, D, F> {
    const TERM: Term<'static> = Term::Follow(&Self::HOP);
    type Writes = D::Writes;
    type Item<'a> = R::Wrapped<L, D::Item<'a>, F>;
    type View<'a> = R::Wrapped<L, D::View<'a>, F>;
    type Slices<'a> = NoChunksThroughALink;
    type SliceViews<'a> = NoChunksThroughALink;
    type Unaliased<'a> = ();
    type State<'w> = (ColumnState<'w>, Finder<'w>, D::State<'w>);
    /// The links, where the first of them is, and the target's columns.
    type Columns = (NonNull<L::Holder>, Option<Location>, D::Columns);
    const NONE: Self::Columns = (NonNull::dangling(), None, D::NONE);
    const FOLLOWS_LINKS: bool = true;

    #[inline(always)]
    fn state<'w>(storage: &'w Storage, ids: &mut Ids<'w>) -> Self::State<'w> {
        let plan = ids.hops.next().expect("the plan has one for each hop");
        // SAFETY: the plan was made from the hop's term, which starts with that of `D`.
        let target = unsafe { plan.state::<D>(ids.source, ids.since) };
        (ColumnState::next(storage, ids), Finder::new(ids.source, plan, ids.since), target)
    }

    #[inline(always)]
    fn matches((links, ..): Self::State<'_>, at: Location) -> bool {
        Read::<L::Holder>::matches(links, at)
    }

    #[inline(always)]
    unsafe fn columns((links, ..): Self::State<'_>, table: TableId, rows: &Range<usize>, _: Open) -> Self::Columns {
        // SAFETY: the table has the holder, and the rows are in use.
        let links = unsafe { Read::<L::Holder>::columns(links, table, rows, Open::Read) };
        (links, Some(Location { table, row: rows.start as u32 }), D::NONE)
    }

    #[inline(always)]
    unsafe fn follow(
        (_, finder, state): &Self::State<'_>,
        columns: &mut Self::Columns,
        row: usize,
        open: Open,
    ) -> bool {
        let Some(first) = columns.1 else { return false };
        let own = Location { row: first.row + row as u32, ..first };
        // SAFETY: the row is within the span, and no item that could write it is in use. The reference ends here.
        let mut next = target_of::<L>(unsafe { Read::<L::Holder>::view(columns.0, row) });
        // Only a link type that changes behind a shared reference can make a loop.
        let mut tries_left = finder.source.storage.len();
        loop {
            let Some(target) = (if R::CLIMBS { next.and_then(|next| climb::<L>(finder, next)) } else { next }) else {
                return false;
            };
            // SAFETY: the caller has the claims of `TERM`, and no item that could write a link is in use.
            if let Some(found) = unsafe { Self::open(finder, *state, own, target, open) } {
                columns.2 = found;
                return true;
            }
            if !R::CLIMBS || tries_left == 0 {
                return false;
            }
            (next, tries_left) = (parent_of::<L>(finder, target), tries_left - 1);
        }
    }

    #[inline(always)]
    unsafe fn item<'a>(columns: Self::Columns, _: usize) -> Self::Item<'a> {
        // SAFETY: `follow` has opened the target as a span of one row, whose borrows are the caller's.
        unsafe { D::item(columns.2, 0) }.into()
    }

    #[inline(always)]
    unsafe fn view<'a>(columns: Self::Columns, _: usize) -> Self::View<'a> {
        // SAFETY: `follow` has opened the target as a span of one row, which nothing writes.
        unsafe { D::view(columns.2, 0) }.into()
    }

    unsafe fn slices<'a>(_: Self::Columns, _: usize) -> Self::Slices<'a> {
        unreachable!("`chunks` refuses data that follows a link")
    }

    unsafe fn slice_views<'a>(_: Self::Columns, _: usize) -> Self::SliceViews<'a> {
        unreachable!("`chunks` refuses data that follows a link")
    }

    unsafe fn unaliased<'a>(_: Self::Columns, _: usize) -> Self::Unaliased<'a> {}

    fn reopen(columns: Self::Columns, (): ()) -> Self::Columns {
        columns
    }
}

// SAFETY: the fetch has the data's own type, without its lifetime.
unsafe impl<L: SingleLink, D: QueryData, F: QueryFilter> QueryData for Via<L, D, F> {
    type Fetch = Follow<OneHop, L, D::Fetch, F>;
}

// SAFETY: the fetch has the data's own type, without its lifetime.
unsafe impl<L: SingleLink, D: QueryData, F: QueryFilter> QueryData for Nearest<L, D, F> {
    type Fetch = Follow<Climbing, L, D::Fetch, F>;
}
