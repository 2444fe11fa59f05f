//! A system or an observer, with its state in one world.
#![allow(unsafe_code)]

use std::any::Any;
use std::sync::atomic::Ordering::Relaxed;

use super::bookmark::Bookmark;
use super::condition::{Condition, Test};
use super::output::Outbox;
use super::runner::Runner;
use super::validate::Validated;
use crate::base::panics::Panics;
use crate::base::workers::Workers;
use crate::identity::error::Error;
use crate::view::access::Access;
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
    /// Its places among the readers of events.
    cursors: Vec<Cursor>,
    outbox: Outbox,
}

impl Instance {
    pub(crate) fn new(Validated { description, access }: Validated, world: &mut World) -> Self {
        let (id, name, reads_stamps) = (world.id, description.name, access.reads_stamps());
        world.events.newest_readers.clear();
        let start = |condition: Condition| ((condition.start)(world), world.bookmarks.claim(name, reads_stamps));
        Self {
            name,
            world: id,
            access,
            conditions: description.conditions.into_iter().map(start).collect(),
            runner: ((description.start)(world), world.bookmarks.claim(name, reads_stamps)),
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
        let end_tick = || unsafe { frame.world() }.viewed.storage.marks.advance();
        let mut conditions = self.conditions.iter_mut();
        while let Some((condition, since)) = conditions.next() {
            // SAFETY: the access covers the conditions, which run before the parameters are held.
            match unsafe { condition.passes(Context { frame, queue: &self.outbox.queue, since: since.get() }) } {
                Ok(passes) => {
                    since.set(end_tick);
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
        match unsafe { runner.run(frame, since.get(), &mut self.outbox) } {
            Ok(()) => since.set(end_tick),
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
