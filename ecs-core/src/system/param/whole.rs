//! The parameters that reach many entities: queries, commands and the world itself.
//!
//! A query's state is its plan, which is refreshed before each run. The others have no state.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::source::{At, ParamContext, ParamSource, ReadOnlySource, SystemParam, standalone};
use crate::check::term::{Mode, Need};
use crate::error::kinds::Error;
use crate::query::fetch::{QueryData, ReadOnlyData};
use crate::query::filter::QueryFilter;
use crate::query::handle::Query;
use crate::query::plan::QueryPlan;
use crate::query::plan_cache::QueryType;
use crate::system::command::commands::Commands;
use crate::system::command::deferred::Deferred;
use crate::util::sealed::Sealed;
use crate::world::cell::WorldCell;
use crate::world::state::World;

impl<D, F> Sealed for Query<'_, D, F> {}

// SAFETY: the need is the term from which the plan is made, so it covers all that the query can borrow. `hold` only
// reads the plan, so threads can share it. The state's type names the fetch and the filter, which decide the need.
unsafe impl<D: QueryData, F: QueryFilter> ParamSource for Query<'_, D, F> {
    const NEED: Need = Need::Query(QueryType::of::<D::Fetch, F>().term);
    type Row = ();
    type State = (QueryPlan, PhantomData<fn() -> (D::Fetch, F)>);
    type Held<'w> = Query<'w, D, F>;
    type Item<'a> = Query<'a, D, F>;

    fn init(world: &mut World) -> Self::State {
        world.track_families_in(QueryType::of::<D::Fetch, F>().term);
        (QueryType::of::<D::Fetch, F>().plan(), PhantomData)
    }

    #[inline(always)]
    fn refresh((plan, _): &mut Self::State, world: WorldCell<'_>) {
        world.refresh(plan);
    }

    #[inline(always)]
    unsafe fn hold<'w>(
        (plan, _): &'w Self::State,
        ParamContext { env, since, .. }: ParamContext<'w>,
    ) -> Result<Self::Held<'w>, Error> {
        // SAFETY: `init` made the plan for `D` and `F`. `hold` requires that it has been refreshed, and that the need
        // is claimed and has passed validation, which refuses data that aliases itself.
        Ok(unsafe { env.world.query(plan, since, env.workers) })
    }

    #[inline(always)]
    unsafe fn lend<'a>(held: &'a mut Self::Held<'_>, _: At<'_, ()>) -> Self::Item<'a> {
        held.reborrow()
    }
}

impl<D: QueryData, F: QueryFilter> SystemParam for Query<'_, D, F> {
    type Source = Self;
}

standalone!([D: QueryData, F: QueryFilter] Query<'_, D, F>);

// SAFETY: `ReadOnlyData` borrows nothing mutably, a filter only reads, and a query queues no command.
#[diagnostic::do_not_recommend]
unsafe impl<D: ReadOnlyData, F: QueryFilter> ReadOnlySource for Query<'_, D, F> {}

/// A parameter that has no state, and whose item is the same type as what is held.
macro_rules! stateless_param {
    ($Param:ty, $Item:ty, $need:expr, |$context:ident| $hold:expr, |$held:ident| $lend:expr) => {
        impl Sealed for $Param {}

        impl SystemParam for $Param {
            type Source = Self;
        }

        // SAFETY: each use of the macro says why its need covers what it holds. The state has no data for threads to
        // race on, and its type names the item, so it differs for each need.
        unsafe impl ParamSource for $Param {
            const NEED: Need = $need;
            type Row = ();
            type State = PhantomData<fn() -> Self::Item<'static>>;
            type Held<'a> = $Item;
            type Item<'a> = $Item;

            fn init(_: &mut World) -> Self::State {
                PhantomData
            }

            #[inline(always)]
            unsafe fn hold<'w>(_: &'w Self::State, $context: ParamContext<'w>) -> Result<Self::Held<'w>, Error> {
                Ok($hold)
            }

            #[inline(always)]
            unsafe fn lend<'a>($held: &'a mut Self::Held<'_>, _: At<'_, ()>) -> Self::Item<'a> {
                $lend
            }
        }
    };
}

// It reaches only the system's own command queue, and `Need::Deferred` declares that.
stateless_param!(Deferred<'_>, Deferred<'a>, Need::Deferred, |context| Deferred::new(context.queue), |held| held
    .reborrow());

// It reaches the system's own command queue, and reserves entity ids. `Need::Commands` declares both.
stateless_param!(
    Commands<'_>,
    Commands<'a>,
    Need::Commands,
    |context| Commands::new(Deferred::new(context.queue), context.env.world),
    |held| held.reborrow()
);

stateless_param!(
    &World,
    &'a World,
    Need::World(Mode::Read),
    // SAFETY: the caller of `hold` has claimed `Need::World(Mode::Read)`, so nothing in the world is written meanwhile.
    |context| unsafe { context.env.world.whole() },
    |held| held
);

stateless_param!(
    &mut World,
    &'a mut World,
    Need::World(Mode::Write),
    // SAFETY: the caller of `hold` has claimed `Need::World(Mode::Write)`, which conflicts with every other parameter
    // and system, so nothing else uses the world meanwhile.
    |context| unsafe { context.env.world.whole_mut() },
    |held| held
);

standalone!([] Deferred<'_>);
standalone!([] Commands<'_>);
standalone!([] & World);

// SAFETY: its need is `Need::World(Mode::Read)`, which writes nothing and queues no command.
#[diagnostic::do_not_recommend]
unsafe impl ReadOnlySource for &World {}
