//! A system or an observer, with its state in one world.
#![allow(unsafe_code)]

use std::any::Any;
use std::sync::atomic::Ordering::Relaxed;

use super::call_once::ConditionRunner;
use super::condition::Condition;
use super::description::Validated;
use super::last_run::{LastRun, LastRuns};
use super::output::Outbox;
use super::runner::{Run, Runner};
use crate::error::kinds::Error;
use crate::query::access::Access;
use crate::query::plan::QueryPlan;
use crate::query::spans::Spans;
use crate::system::event::buffer::{PARKED, ReaderPosition};
use crate::system::event::queue::EventQueue;
use crate::system::param::source::{ParamContext, SystemEnv};
use crate::system::time::resource::Time;
use crate::util::panics::Panics;
use crate::util::workers::Workers;
use crate::world::cell::WorldCell;
use crate::world::state::{World, WorldId};

pub(crate) struct SystemInstance {
    pub(crate) name: &'static str,
    world: WorldId,
    access: Access,
    /// Each function, with the tick in which it last ran.
    conditions: Vec<(Box<dyn ConditionRunner>, LastRun)>,
    runner: (Box<dyn Runner>, LastRun),
    /// The entities that its loop visits, if it has one.
    rows: Option<QueryPlan>,
    /// Its places among the readers of events.
    cursors: Vec<ReaderPosition>,
    outbox: Outbox,
}

impl SystemInstance {
    pub(crate) fn new(Validated { description, access }: Validated, world: &mut World) -> Self {
        let (id, name, reads_stamps) = (world.id(), description.name, access.reads_stamps());
        world.attachment_mut::<EventQueue>().newest_readers.clear();
        let start = |condition: Condition| {
            ((condition.start)(world), world.attachment_mut::<LastRuns>().claim(name, reads_stamps))
        };
        let conditions = description.conditions.into_iter().map(start).collect();
        let runner = (description.start)(world);
        Self {
            name,
            world: id,
            access,
            conditions,
            rows: runner.rows().map(QueryPlan::new),
            runner: (runner, world.attachment_mut::<LastRuns>().claim(name, reads_stamps)),
            cursors: std::mem::take(&mut world.attachment_mut::<EventQueue>().newest_readers),
            outbox: Outbox::default(),
        }
    }

    pub(crate) fn access(&self) -> &Access {
        &self.access
    }

    #[inline]
    pub(crate) fn belongs_to(&self, world: &World) -> bool {
        self.world == world.id()
    }

    /// Runs it with the world to itself, if that is its world and its conditions pass.
    #[inline(always)]
    pub(crate) fn run(&mut self, world: &mut World, time: &Time, workers: &Workers, input: &(dyn Any + Sync)) -> bool {
        // SAFETY: it is the right world, and `&mut World` grants every need.
        self.belongs_to(world)
            && unsafe { self.run_beside_others(SystemEnv { world: WorldCell::new(world), time, workers, input }) }
    }

    /// Runs it if its conditions pass, and tells whether they did.
    ///
    /// # Safety
    /// The env's world is its own, and nothing that conflicts with its access runs meanwhile.
    #[inline(always)]
    pub(crate) unsafe fn run_beside_others(&mut self, env: SystemEnv<'_>) -> bool {
        let ((runner, since), Outbox { queue, failures }) = (&mut self.runner, &mut self.outbox);
        let run = &mut Run { system: self.name, context: ParamContext { env, queue, since: since.get() }, failures };
        if !self.conditions.is_empty() {
            // SAFETY: the access covers the conditions and the parameters.
            match unsafe { passes(&mut self.conditions, &mut **runner, &run.context) } {
                Ok(true) => {}
                Ok(false) => return false,
                Err(error) => return self.fail(error),
            }
        }
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("system", name = self.name).entered();
        // SAFETY: the system was validated, and the access covers its parameters and its filter. One
        // that has a loop does not take `&mut World`.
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

    /// Stops waiting for events. Only a restore can make it run again.
    pub(crate) fn retire(&self) {
        self.cursors.iter().for_each(|cursor| cursor.store(PARKED, Relaxed));
    }

    #[cold]
    fn fail(&mut self, error: Error) -> bool {
        self.outbox.failures.push(error.in_system(self.name));
        false
    }

    /// Applies its commands, and adds its failures and theirs to the world's. The caller goes on to sync.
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
            panics.catch(|| self.outbox.queue.take());
        }
    }

    /// Leaves its commands and failures with the world, as an observer does.
    #[inline]
    pub(crate) fn hand_over(&mut self, world: &mut World) {
        world.failures().append(&mut self.outbox.failures);
        world.adopt_commands(self.outbox.queue.get_mut(), self.name);
    }
}

/// Asks the conditions in turn. When one holds the system off, the rest and the runner are told.
///
/// # Safety
/// The world is theirs, and the needs of each are the caller's.
#[inline(never)]
unsafe fn passes(
    conditions: &mut [(Box<dyn ConditionRunner>, LastRun)],
    runner: &mut dyn Runner,
    context: &ParamContext<'_>,
) -> Result<bool, Error> {
    let mut conditions = conditions.iter_mut();
    // SAFETY: the caller's promise, and they go one at a time.
    unsafe {
        while let Some((condition, since)) = conditions.next() {
            let passes = condition.passes(ParamContext { since: since.get(), ..*context })?;
            since.set(|| context.env.world.advance_tick());
            if !passes {
                conditions.for_each(|(condition, _)| condition.skip(*context));
                runner.skip(*context);
                return Ok(false);
            }
        }
    }
    Ok(true)
}
