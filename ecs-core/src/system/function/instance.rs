//! A system or an observer, with its state in one world.
//!
//! An instance is made only from a [`Validated`] description, so its parameters can all be held at once, and its
//! [`Access`] covers them, its filter and its conditions. What remains for whoever runs it is to pass the right world,
//! and to run nothing that conflicts with that access meanwhile.
#![allow(unsafe_code)]

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::condition::ConditionRunner;
use super::description::Validated;
use super::output::Outbox;
use super::runner::{Run, Runner};
use crate::error::kinds::Error;
use crate::query::access::Access;
use crate::query::plan::QueryPlan;
use crate::query::plan_cache::QueryType;
use crate::query::spans::Spans;
use crate::system::event::buffer::PARKED;
use crate::system::param::setup::{DefaultResources, Setup};
use crate::system::param::source::{ParamContext, SystemEnv};
use crate::system::progress::marks::{LastRun, Mark, MarkKind};
use crate::system::progress::record::{Lease, ReadersStart};
use crate::system::progress::roster::SystemName;
use crate::system::time::resource::Time;
use crate::util::panics::Panics;
use crate::util::workers::Workers;
use crate::world::cell::WorldCell;
use crate::world::state::{CommandQueue, World, WorldId};

pub(crate) struct SystemInstance {
    pub(crate) name: &'static str,
    pub(crate) module: &'static str,
    world: WorldId,
    /// It is shared with the schedule's graph, which recognises the system by it.
    access: Arc<Access>,
    /// Each condition, with the tick at which it last ran.
    conditions: Vec<(Box<dyn ConditionRunner>, LastRun)>,
    /// If not, it is held off as by a condition.
    pub(crate) is_enabled: bool,
    /// The system's own function, with the tick at which it last ran.
    runner: (Box<dyn Runner>, LastRun),
    /// The entities that its loop visits, if it has one.
    rows: Option<QueryPlan>,
    /// Its own, and then its conditions'.
    pub(crate) marks: Vec<Mark>,
    /// Whoever runs it inserts these first.
    pub(crate) defaults: DefaultResources,
    /// Its hold on the world's record of its marks, unless a schedule has that.
    _lease: Option<Arc<Lease>>,
    outbox: Outbox,
}

impl SystemInstance {
    /// One for a schedule, which goes on to record its marks.
    pub(crate) fn new(Validated { description, mut access }: Validated, world: &mut World) -> Self {
        let reads_stamps = access.reads_stamps();
        let (condition_runners, of_conditions) = Setup::of(world, |world| {
            description.conditions.into_iter().map(|condition| (condition.start)(world)).collect::<Vec<_>>()
        });
        let (runner, Setup { mut marks, mut defaults }) = Setup::of(world, description.start);
        let last_run = LastRun::new(reads_stamps, &mut marks);
        marks.extend(of_conditions.marks);
        defaults.extend(&of_conditions.defaults);
        let conditions =
            condition_runners.into_iter().map(|runner| (runner, LastRun::new(reads_stamps, &mut marks))).collect();
        if !marks.is_empty() {
            access.claim_marks();
        }
        Self {
            name: description.name,
            module: description.module,
            world: world.id(),
            access: Arc::new(access),
            conditions,
            is_enabled: true,
            rows: runner.rows().map(QueryType::plan),
            runner: (runner, last_run),
            marks,
            defaults,
            _lease: None,
            outbox: Outbox::default(),
        }
    }

    /// One that runs outside any schedule.
    pub(crate) fn outside_schedule(system: Validated, readers_start: ReadersStart, world: &mut World) -> Self {
        let instance = Self::new(system, world);
        Self { _lease: world.record_function(instance.full_name(), &instance.marks, readers_start), ..instance }
    }

    pub(crate) fn full_name(&self) -> SystemName {
        SystemName { name: self.name.into(), module: self.module.into() }
    }

    pub(crate) fn access(&self) -> &Arc<Access> {
        &self.access
    }

    #[inline]
    pub(crate) fn belongs_to(&self, world: &World) -> bool {
        self.world == world.id()
    }

    /// Runs it with the world to itself, if that is its world and its conditions pass. Tells whether it ran.
    #[inline(always)]
    pub(crate) fn run(&mut self, world: &mut World, time: &Time, workers: &Workers, input: &(dyn Any + Sync)) -> bool {
        // SAFETY: `belongs_to` shows that the world is its own, and `&mut World` keeps anything else from using it.
        self.belongs_to(world)
            && unsafe { self.run_beside_others(SystemEnv { world: WorldCell::new(world), time, workers, input }) }
    }

    /// [`run`](Self::run) outside a schedule. `input` is an observer's event.
    #[inline(always)]
    pub(crate) fn run_outside_schedule(&mut self, world: &mut World, input: &(dyn Any + Sync)) {
        self.defaults.insert_into(world);
        let time = Time::of(world);
        self.run(world, &time, Workers::global(), input);
    }

    /// Runs it if its conditions pass and its parameters can be had. Tells whether it ran.
    ///
    /// # Safety
    /// `env.world` is the world that it was made for. Nothing that conflicts with its access runs until this returns.
    #[inline(always)]
    pub(crate) unsafe fn run_beside_others(&mut self, env: SystemEnv<'_>) -> bool {
        let (runner, since) = &mut self.runner;
        let Outbox { queue, failures } = &mut self.outbox;
        let run = &mut Run { system: self.name, context: ParamContext { env, queue, since: since.get() }, failures };
        if !self.conditions.is_empty() | !self.is_enabled {
            // SAFETY: the conditions and the runner were made for this world, and were validated. The access includes
            // all their needs, and nothing that conflicts with it is running, as this function requires.
            match unsafe { check_conditions(self.is_enabled, &mut self.conditions, &mut **runner, &run.context) } {
                Ok(true) => {}
                Ok(false) => return false,
                Err(error) => return self.fail(error),
            }
        }
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("system", name = self.name).entered();
        // SAFETY: the runner was made for this world, and its parameters were validated. The access covers them and the
        // filter, and nothing that conflicts with it is running, as this function requires. The plan is that of the
        // runner's rows, and has just been refreshed. No row is lent yet, and a system with a loop cannot take
        // `&mut World`, so the tables stay as they are while the spans are in use.
        let outcome = unsafe {
            match &mut self.rows {
                Some(plan) => {
                    env.world.refresh(plan);
                    runner.run(run, Some(&mut Spans::new(env.world.query_source(), plan, run.context.since)))
                }
                None => runner.run(run, None),
            }
        };
        match outcome {
            // The function has returned, so a `&mut World` that it took is no longer in use.
            Ok(()) => since.set(|| env.world.advance_tick()),
            Err(error) => return self.fail(error),
        }
        true
    }

    /// Takes its turn as if a condition were false, so that its readers skip their events.
    pub(crate) fn hold_off(&mut self, world: &mut World) {
        let was_enabled = std::mem::replace(&mut self.is_enabled, false);
        self.run(world, &Time::default(), Workers::global(), &());
        self.is_enabled = was_enabled;
    }

    /// Gives up the commands that it has not applied.
    pub(crate) fn take_commands(&mut self) -> CommandQueue {
        let mut commands = self.outbox.queue.take();
        commands.set_issuer(self.name);
        commands
    }

    /// The commands that it has issued, and that wait to be applied.
    #[cfg(feature = "serde")]
    pub(crate) fn commands_mut(&mut self) -> &mut CommandQueue {
        self.outbox.queue.get_mut()
    }

    /// Stops its event readers from keeping events alive, for a startup system that has run. Only a restore can make
    /// that run again.
    pub(crate) fn park_event_readers(&self) {
        for mark in self.marks.iter().filter(|mark| matches!(mark.kind, MarkKind::Cursor(_))) {
            mark.number.store(PARKED, Relaxed);
        }
    }

    /// Gives back the buffers of its commands and failures.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.outbox.queue.get_mut().release_if_empty();
        self.outbox.failures.shrink_to_fit();
    }

    /// Records why it could not run, and returns `false` for `run_beside_others` to pass on.
    #[cold]
    fn fail(&mut self, error: Error) -> bool {
        self.outbox.failures.push(error.in_system(self.name));
        false
    }

    /// Applies its commands, and adds its failures and theirs to the world's. The caller must sync afterwards.
    #[inline]
    pub(crate) fn flush(&mut self, world: &mut World, panics: &mut Panics) {
        if !self.outbox.is_empty() {
            self.flush_outbox(world, panics);
        }
    }

    fn flush_outbox(&mut self, world: &mut World, panics: &mut Panics) {
        world.failures().append(&mut self.outbox.failures);
        if self.belongs_to(world) {
            self.outbox.queue.get_mut().set_issuer(self.name);
            world.apply_commands(self.outbox.queue.get_mut(), panics);
        } else {
            // A system has replaced the world. The commands name entities of the old one, so they are dropped.
            panics.catch(|| self.outbox.queue.take());
        }
    }

    /// Moves its commands and failures to the world, which applies the commands later. Observers end in this way.
    #[inline]
    pub(crate) fn leave_output_with(&mut self, world: &mut World) {
        if !self.outbox.failures.is_empty() {
            world.failures().append(&mut self.outbox.failures);
        }
        world.adopt_commands(self.outbox.queue.get_mut(), self.name);
    }
}

/// Calls the conditions in order, and tells whether all are true. At the first that is false, or at once if the system is
/// not enabled, the later ones and the runner are told that they are skipped.
///
/// # Safety
/// The context's world is the one that the conditions and the runner were made for. The needs of each have been
/// validated, and the caller has claimed them until this returns.
#[inline(never)]
unsafe fn check_conditions(
    is_enabled: bool,
    conditions: &mut [(Box<dyn ConditionRunner>, LastRun)],
    runner: &mut dyn Runner,
    context: &ParamContext<'_>,
) -> Result<bool, Error> {
    let mut conditions = conditions.iter_mut();
    // SAFETY: each was made for this world, and its needs are validated and claimed, as this function requires. Each
    // call returns before the next begins, so their borrows do not overlap.
    unsafe {
        let mut passes = is_enabled;
        while passes && let Some((condition, since)) = conditions.next() {
            passes = condition.passes(ParamContext { since: since.get(), ..*context })?;
            since.set(|| context.env.world.advance_tick());
        }
        if !passes {
            for (later, _) in conditions {
                later.skip(*context);
            }
            runner.skip(*context);
        }
        Ok(passes)
    }
}
