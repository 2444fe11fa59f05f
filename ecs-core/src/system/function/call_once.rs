//! Functions of system parameters that are called once, with no loop: conditions, and the methods of behaviours.
//!
//! Each follows the protocol of `ParamSource`: it refreshes the parameters' state, holds them, and lends them for one
//! call.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::sync::Arc;

use super::validate::Params;
use crate::check::term::Need;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::query::fetch::{Fetch, Open, open_row};
use crate::query::plan::QueryPlan;
use crate::query::plan_cache::QueryType;
use crate::system::param::setup::{DefaultResources, Setup};
use crate::system::param::source::{ParamContext, ParamList, ReadOnlyParams, SystemEnv};
use crate::system::progress::marks::LastRun;
use crate::system::progress::record::{Lease, ReadersStart};
use crate::system::progress::roster::SystemName;
use crate::system::time::resource::Time;
use crate::util::panics::Panics;
use crate::util::workers::Workers;
use crate::world::cell::WorldCell;
use crate::world::state::{CommandQueue, World, WorldId};

/// A `run_if` function with its state, without their types.
pub(super) trait ConditionRunner: Send {
    /// Calls the function.
    ///
    /// # Safety
    /// The context's world is the one that the condition was made for. The caller has claimed the needs of its
    /// parameters until this returns, and `flaw_in_need` accepts each of them.
    unsafe fn passes(&mut self, context: ParamContext<'_>) -> Result<bool, Error>;

    /// Tells its parameters that it will not be called this time, because an earlier condition was false.
    ///
    /// # Safety
    /// The context's world is the one that the condition was made for, and the caller has claimed the needs of its
    /// parameters until this returns.
    unsafe fn skip(&mut self, context: ParamContext<'_>);
}

pub(super) struct ConditionFunction<P: ReadOnlyParams, Call> {
    call: Call,
    state: P::State,
}

impl<P: ReadOnlyParams, Call> ConditionFunction<P, Call> {
    pub(super) fn new(call: Call, world: &mut World) -> Self {
        Self { call, state: P::init(world) }
    }
}

impl<P: ReadOnlyParams, Call: Fn(P::Item<'_>) -> bool + Send> ConditionRunner for ConditionFunction<P, Call> {
    unsafe fn passes(&mut self, context: ParamContext<'_>) -> Result<bool, Error> {
        P::refresh(&mut self.state, context.env.world);
        // SAFETY: the state was made for this world, and has just been refreshed. The caller has claimed the needs, and
        // read-only parameters cannot conflict with each other. They take nothing from a row, so `lend` reads nothing
        // through the empty columns.
        let passes = unsafe {
            let mut held = P::hold(&self.state, context)?;
            (self.call)(P::lend(&mut held, (&P::Row::NONE, 0)))
        };
        P::finish(&self.state);
        Ok(passes)
    }

    unsafe fn skip(&mut self, context: ParamContext<'_>) {
        // SAFETY: the state was made for this world and the needs are claimed, as `ConditionRunner::skip` requires.
        unsafe { P::skip(&self.state, context) };
    }
}

/// The state of a function that is called for one entity at a time. `new` checks that its parameters do not conflict.
pub(super) struct EntityCall<P: ParamList> {
    name: &'static str,
    world: WorldId,
    params: P::State,
    plan: QueryPlan,
    since: LastRun,
    defaults: DefaultResources,
    _lease: Option<Arc<Lease>>,
    queue: RefCell<CommandQueue>,
}

impl<P: ParamList> EntityCall<P> {
    pub(super) fn new(
        name: &'static str,
        module: &'static str,
        param_names: &'static [&'static str],
        world: &mut World,
    ) -> Result<Self, Error> {
        let refusal = |reason| Error::InvalidSystem { system: name, reason };
        if P::NEEDS.iter().any(Need::takes_whole_world) {
            return Err(refusal("a behaviour cannot take `&mut World`; take `Commands`".to_owned()));
        }
        let rows = QueryType::of::<P::Row, ()>();
        let access = Params::of::<P, ()>(param_names).access().map_err(refusal)?;
        let (params, Setup { mut marks, defaults }) = Setup::of(world, P::init);
        let since = LastRun::new(access.reads_stamps(), &mut marks);
        let full_name = SystemName { name: name.into(), module: module.into() };
        Ok(Self {
            name,
            world: world.id(),
            params,
            plan: rows.plan(),
            since,
            defaults,
            _lease: world.record_function(full_name, &marks, ReadersStart::AtFirstRun),
            queue: RefCell::default(),
        })
    }

    /// Calls the function for a living entity, and leaves its commands with the world. If it panics, the panic is kept
    /// in `panics` and the result is `None`.
    pub(super) fn call<R>(
        &mut self,
        world: &mut World,
        entity: Entity,
        call: impl FnOnce(P::Item<'_>) -> R,
        panics: &mut Panics,
    ) -> Option<Result<R, Error>> {
        assert!(world.id() == self.world);
        panics.catch(|| self.defaults.insert_into(world))?;
        let time = Time::of(world);
        let env = SystemEnv { world: WorldCell::new(world), time: &time, workers: Workers::global(), input: &() };
        let at = env.world.locate(entity).expect("the entity is alive");
        P::refresh(&mut self.params, env.world);
        env.world.refresh(&mut self.plan);
        assert!(self.plan.admits_any_row_of(at.table), "a method's parameters ask nothing of its entity");

        // SAFETY:
        // - `hold`: the state is this world's, by the first assertion, and has just been refreshed. `&mut World` covers
        //   every need, and `new` has checked that they do not conflict.
        // - `query_source` and `state`: the plan was made for `P::Row`, and only that is fetched.
        // - `open_row` and `lend`: the table matches, by the second assertion. The entity's row is in use, and is lent
        //   once.
        let result = panics.catch(|| unsafe {
            let mut held = P::hold(&self.params, ParamContext { env, queue: &self.queue, since: self.since.get() })?;
            self.plan.begin_use::<P::Row>();
            let state = self.plan.state::<P::Row>(env.world.query_source(), self.since.get());
            let columns =
                open_row::<P::Row>(state, at, Open::Write).ok_or(Error::QueryMismatch { entity, query: self.name })?;
            Ok(call(P::lend(&mut held, (&columns, 0))))
        });
        if matches!(result, Some(Ok(_))) {
            P::finish(&self.params);
        }
        self.since.set(|| world.advance_tick());
        world.adopt_commands(self.queue.get_mut(), self.name);
        result
    }
}
