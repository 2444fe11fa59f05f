//! A system or an observer, with its state in one world.
#![allow(unsafe_code)]

use std::any::Any;
use std::sync::atomic::Ordering::Relaxed;

use super::bookmark::Bookmark;
use super::condition::{Condition, Test};
use super::output::Outbox;
use super::runner::{Run, Runner};
use super::validate::Validated;
use crate::base::panics::Panics;
use crate::base::workers::Workers;
use crate::identity::error::Error;
use crate::view::access::Access;
use crate::view::query::plan::Plan;
use crate::view::query::stretches::Stretches;
use crate::world::command::queue::Queue;
use crate::world::event::queue::{Cursor, PARKED};
use crate::world::param::source::{Context, Frame};
use crate::world::state::{World, WorldId};
use crate::world::time::view::Time;

pub(crate) struct Instance {
    pub(crate) name: &'static str,
    world: WorldId,
    access: Access,
    /// Each function, with the tick in which it last ran.
    conditions: Vec<(Box<dyn Test>, Bookmark)>,
    runner: (Box<dyn Runner>, Bookmark),
    /// The entities that its loop visits, if it has one.
    rows: Option<Plan>,
    /// Its places among the readers of events.
    cursors: Vec<Cursor>,
    outbox: Outbox,
}

impl Instance {
    pub(crate) fn new(Validated { description, access }: Validated, world: &mut World) -> Self {
        let (id, name, reads_stamps) = (world.id, description.name, access.reads_stamps());
        world.events.newest_readers.clear();
        let start = |condition: Condition| ((condition.start)(world), world.bookmarks.claim(name, reads_stamps));
        let conditions = description.conditions.into_iter().map(start).collect();
        let runner = (description.start)(world);
        Self {
            name,
            world: id,
            access,
            conditions,
            rows: runner.rows().map(Plan::new),
            runner: (runner, world.bookmarks.claim(name, reads_stamps)),
            cursors: std::mem::take(&mut world.events.newest_readers),
            outbox: Outbox::default(),
        }
    }

    pub(crate) fn access(&self) -> &Access {
        &self.access
    }

    #[inline]
    pub(crate) fn belongs_to(&self, world: &World) -> bool {
        self.world == world.id
    }

    /// Runs it with the world to itself, if that is its world and its conditions pass.
    #[inline(always)]
    pub(crate) fn run(&mut self, world: &mut World, time: &Time, workers: &Workers, guest: &(dyn Any + Sync)) -> bool {
        // SAFETY: it is the right world, and `&mut World` grants every need.
        self.belongs_to(world) && unsafe { self.run_beside_others(Frame::new(world, time, workers, guest)) }
    }

    /// Runs it if its conditions pass, and tells whether they did.
    ///
    /// # Safety
    /// The frame's world is its own, and nothing that conflicts with its access runs meanwhile.
    #[inline(always)]
    pub(crate) unsafe fn run_beside_others(&mut self, frame: Frame<'_>) -> bool {
        let ((runner, since), Outbox { queue, failures }) = (&mut self.runner, &mut self.outbox);
        let run = &mut Run { system: self.name, context: Context { frame, queue, since: since.get() }, failures };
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
                    let viewed = &frame.world().viewed;
                    plan.refresh(&viewed.storage);
                    runner.run(run, Some(&mut Stretches::new(viewed, plan, run.context.since)))
                }
                None => runner.run(run, None),
            }
        };
        match outcome {
            // SAFETY: the function has returned.
            Ok(()) => unsafe { end_tick(since, frame) },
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
        self.outbox.failures.push(Error::InSystem { system: self.name, error: Box::new(error) });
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
        world.failures.append(&mut self.outbox.failures);
        if self.belongs_to(world) {
            self.outbox.queue.get_mut().sign(self.name);
            self.outbox.queue.get_mut().apply(world, panics);
        } else {
            panics.catch(|| self.outbox.queue.take());
        }
    }

    /// Passes on its commands and failures, for someone else to deal with.
    pub(crate) fn hand_over(&mut self, queue: &mut Queue, failures: &mut Vec<Error>) {
        failures.append(&mut self.outbox.failures);
        queue.append_signed(self.outbox.queue.get_mut(), self.name);
    }
}

/// Asks the conditions in turn. When one holds the system off, the rest and the runner are told.
///
/// # Safety
/// The world is theirs, and the needs of each are the caller's.
#[inline(never)]
unsafe fn passes(
    conditions: &mut [(Box<dyn Test>, Bookmark)],
    runner: &mut dyn Runner,
    context: &Context<'_>,
) -> Result<bool, Error> {
    let mut conditions = conditions.iter_mut();
    // SAFETY: the caller's promise, and they go one at a time.
    unsafe {
        while let Some((condition, since)) = conditions.next() {
            let passes = condition.passes(Context { since: since.get(), ..*context })?;
            end_tick(since, context.frame);
            if !passes {
                conditions.for_each(|(condition, _)| condition.skip(*context));
                runner.skip(*context);
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// Notes that a function has just run.
///
/// # Safety
/// Nobody has the world mutably.
#[inline]
unsafe fn end_tick(since: &Bookmark, frame: Frame<'_>) {
    // SAFETY: the caller's promise, and the clock is no component.
    since.set(|| unsafe { frame.world() }.viewed.storage.marks.advance());
}
