//! The parameters that reach many entities: queries, commands and the world itself.

use std::marker::PhantomData;

use super::source::{At, Context, Reader, Source, Standalone, SystemParam};
use crate::identity::checks::term::{Mode, Need};
use crate::identity::error::Error;
use crate::view::query::data::{QueryData, ReadOnlyData, Sealed};
use crate::view::query::filter::QueryFilter;
use crate::view::query::handle::Query;
use crate::view::query::plan::{Plan, QueryType};
use crate::world::command::commands::Commands;
use crate::world::command::deferred::Deferred;
use crate::world::state::World;

impl<D, F> Sealed for Query<'_, D, F> {}

// SAFETY: the need is the term of the plan.
unsafe impl<D: QueryData, F: QueryFilter> Source for Query<'_, D, F> {
    const NEED: Need = Need::Query(QueryType::of::<D::Fetch, F>().term);
    type Row = ();
    type State = (Plan, PhantomData<fn() -> (D::Fetch, F)>);
    type Held<'w> = Query<'w, D, F>;
    type Item<'a> = Query<'a, D, F>;

    fn init(world: &mut World) -> Self::State {
        world.track_families_in(&F::TERM);
        (Plan::new(QueryType::of::<D::Fetch, F>()), PhantomData)
    }

    #[inline(always)]
    fn refresh((plan, _): &mut Self::State, world: &World) {
        plan.refresh(&world.viewed.storage);
    }

    #[inline(always)]
    unsafe fn hold<'w>(
        (plan, _): &'w Self::State,
        Context { frame, since, .. }: Context<'w>,
    ) -> Result<Self::Held<'w>, Error> {
        // SAFETY: the plan is current, and a need is granted only if it does not alias itself.
        Ok(unsafe { Query::new(&frame.world().viewed, plan, Some((frame.workers, since))) })
    }

    #[inline(always)]
    unsafe fn lend<'a>(held: &'a mut Self::Held<'_>, _: At<'_, ()>) -> Self::Item<'a> {
        held.reborrow()
    }
}

impl<D: QueryData, F: QueryFilter> SystemParam for Query<'_, D, F> {
    type Source = Self;
}

#[diagnostic::do_not_recommend]
impl<D: QueryData, F: QueryFilter> Standalone for Query<'_, D, F> {}

// SAFETY: the data only reads.
#[diagnostic::do_not_recommend]
unsafe impl<D: ReadOnlyData, F: QueryFilter> Reader for Query<'_, D, F> {}

/// A parameter that has no state, and whose item is the same type as what is held.
macro_rules! stateless_param {
    ($Param:ty, $Item:ty, $need:expr, |$context:ident| $hold:expr, |$held:ident| $lend:expr) => {
        impl Sealed for $Param {}

        impl SystemParam for $Param {
            type Source = Self;
        }

        // SAFETY: each use below says why its need covers what it holds.
        unsafe impl Source for $Param {
            const NEED: Need = $need;
            type Row = ();
            type State = PhantomData<fn() -> Self::Item<'static>>;
            type Held<'a> = $Item;
            type Item<'a> = $Item;

            fn init(_: &mut World) -> Self::State {
                PhantomData
            }

            #[inline(always)]
            unsafe fn hold<'w>(_: &'w Self::State, $context: Context<'w>) -> Result<Self::Held<'w>, Error> {
                Ok($hold)
            }

            #[inline(always)]
            unsafe fn lend<'a>($held: &'a mut Self::Held<'_>, _: At<'_, ()>) -> Self::Item<'a> {
                $lend
            }
        }
    };
}

stateless_param!(Deferred<'_>, Deferred<'a>, Need::Deferred, |context| Deferred::new(context.queue), |held| held
    .reborrow());

stateless_param!(
    Commands<'_>,
    Commands<'a>,
    Need::Commands,
    // SAFETY: reserving ids reads no component.
    |context| Commands::new(Deferred::new(context.queue), &unsafe { context.frame.world() }.viewed.storage),
    |held| held.reborrow()
);

stateless_param!(
    &World,
    &'a World,
    Need::World(Mode::Read),
    // SAFETY: the need claims everything for reading.
    |context| unsafe { context.frame.world() },
    |held| held
);

stateless_param!(
    &mut World,
    &'a mut World,
    Need::World(Mode::Write),
    // SAFETY: the need rules out every other parameter and system.
    |context| unsafe { context.frame.world_mut() },
    |held| held
);

#[diagnostic::do_not_recommend]
impl Standalone for Deferred<'_> {}
#[diagnostic::do_not_recommend]
impl Standalone for Commands<'_> {}
#[diagnostic::do_not_recommend]
impl Standalone for &World {}

// SAFETY: it only reads.
#[diagnostic::do_not_recommend]
unsafe impl Reader for &World {}
