//! A system or an observer, with its state in one world.
#![allow(unsafe_code)]

use std::any::Any;

use super::condition::Test;
use super::output::Outbox;
use super::runner::{Retired, Runner};
use super::validate::Validated;
use crate::base::panics::Panics;
use crate::base::workers::Workers;
use crate::identity::error::Error;
use crate::storage::marks::Tick;
use crate::view::access::Access;
use crate::world::command::queue::Queue;
use crate::world::param::source::{Context, Frame};
use crate::world::state::{World, WorldId};
use crate::world::time::view::Time;

pub(crate) struct Instance {
    pub(crate) name: &'static str,
    world: WorldId,
    access: Access,
    /// Each function, with the tick in which it last ran.
    conditions: Vec<(Box<dyn Test>, Tick)>,
    runner: (Box<dyn Runner>, Tick),
    /// Whether any of them asks what has changed. Only then does the clock move.
    reads_stamps: bool,
    outbox: Outbox,
}

impl Instance {
    pub(crate) fn new(Validated { description, access }: Validated, world: &mut World) -> Self {
        Self {
            name: description.name,
            world: world.id,
            reads_stamps: access.reads_stamps(),
            access,
            conditions: description.conditions.into_iter().map(|condition| ((condition.start)(world), 0)).collect(),
            runner: ((description.start)(world), 0),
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
    #[inline]
    pub(crate) fn run(&mut self, world: &mut World, time: &Time, workers: &Workers, guest: &(dyn Any + Sync)) -> bool {
        // SAFETY: it is the right world, and `&mut World` grants every need.
        self.belongs_to(world) && unsafe { self.run_beside_others(Frame::new(world, time, workers, guest)) }
    }

    /// Runs it if its conditions pass, and tells whether they did.
    ///
    /// # Safety
    /// The frame's world is its own, and nothing that conflicts with its access runs meanwhile.
    #[inline]
    pub(crate) unsafe fn run_beside_others(&mut self, frame: Frame<'_>) -> bool {
        // SAFETY: the function has returned, and the clock is no component.
        let end_tick = || if self.reads_stamps { unsafe { frame.world() }.viewed.storage.marks.advance() } else { 0 };
        let mut conditions = self.conditions.iter_mut();
        while let Some((condition, since)) = conditions.next() {
            // SAFETY: the access covers the conditions, which run before the parameters are held.
            match unsafe { condition.passes(Context { frame, queue: &self.outbox.queue, since: *since }) } {
                Ok(passes) => {
                    *since = end_tick();
                    if !passes {
                        let context = Context { frame, queue: &self.outbox.queue, since: 0 };
                        // SAFETY: the access covers them all, and they go one at a time.
                        unsafe {
                            conditions.for_each(|(condition, _)| condition.skip(context));
                            self.runner.0.skip(context);
                        }
                        return false;
                    }
                }
                Err(error) => return self.fail(error),
            }
        }
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("system", name = self.name).entered();
        let (runner, since) = &mut self.runner;
        // SAFETY: the system was validated, and the access covers its parameters.
        match unsafe { runner.run(frame, *since, &mut self.outbox) } {
            Ok(()) => *since = end_tick(),
            Err(error) => return self.fail(error),
        }
        true
    }

    /// Drops its state, such as its place among the readers of events. It will not run again.
    pub(crate) fn retire(&mut self) {
        self.conditions.clear();
        self.runner.0 = Box::new(Retired);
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
