//! A function of system parameters that is called for one entity at a time, as a behaviour's method is.
//!
//! It follows the protocol of `ParamSource`: it refreshes the parameters' state, holds them, and lends them for one call.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::sync::Arc;

use super::validate::Params;
use crate::check::term::Need;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::query::fetch::{Open, open_row};
use crate::query::plan::QueryPlan;
use crate::query::plan_cache::QueryType;
use crate::system::param::setup::{DefaultResources, Setup};
use crate::system::param::source::{ParamContext, ParamList, SystemEnv};
use crate::system::progress::marks::LastRun;
use crate::system::progress::record::{Lease, ReadersStart};
use crate::system::progress::roster::SystemName;
use crate::system::time::resource::Time;
use crate::util::panics::Panics;
use crate::util::workers::Workers;
use crate::world::cell::WorldCell;
use crate::world::state::{CommandQueue, World, WorldId};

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
        panics.catch(|| self.defaults.insert_into(world))?;
        assert!(world.id() == self.world);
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
