//! A system with its state in one world.
#![allow(unsafe_code)]

use super::condition::Test;
use super::output::Outbox;
use super::runner::Runner;
use super::validate::Validated;
use crate::base::panics::Panics;
use crate::base::workers::Workers;
use crate::identity::error::Error;
use crate::view::access::Access;
use crate::world::param::source::{Context, Frame};
use crate::world::state::{World, WorldId};
use crate::world::time::view::Time;

pub(crate) struct Instance {
    pub(crate) name: &'static str,
    world: WorldId,
    access: Access,
    conditions: Vec<Box<dyn Test>>,
    runner: Box<dyn Runner>,
    outbox: Outbox,
}

impl Instance {
    pub(crate) fn new(Validated { description, access }: Validated, world: &mut World) -> Self {
        Self {
            name: description.name,
            world: world.id,
            access,
            conditions: description.conditions.into_iter().map(|condition| (condition.start)(world)).collect(),
            runner: (description.start)(world),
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
    pub(crate) fn run(&mut self, world: &mut World, time: &Time, workers: &Workers) -> bool {
        // SAFETY: it is the right world, and `&mut World` grants every need.
        self.belongs_to(world) && unsafe { self.run_beside_others(Frame::new(world, time, workers)) }
    }

    /// Runs it if its conditions pass, and tells whether they did.
    ///
    /// # Safety
    /// The frame's world is its own, and nothing that conflicts with its access runs meanwhile.
    #[inline]
    pub(crate) unsafe fn run_beside_others(&mut self, frame: Frame<'_>) -> bool {
        for condition in &mut self.conditions {
            // SAFETY: the access covers the conditions, which run before the parameters are held.
            match unsafe { condition.passes(Context { frame, queue: &self.outbox.queue }) } {
                Ok(true) => {}
                Ok(false) => return false,
                Err(error) => return self.fail(error),
            }
        }
        // SAFETY: the system was validated, and the access covers its parameters.
        match unsafe { self.runner.run(frame, &mut self.outbox) } {
            Ok(()) => true,
            Err(error) => self.fail(error),
        }
    }

    #[cold]
    fn fail(&mut self, error: Error) -> bool {
        self.outbox.failures.push(Error::InSystem { system: self.name, error: Box::new(error) });
        false
    }

    /// Applies its commands, and hands over its failures and theirs.
    #[inline]
    pub(crate) fn flush(&mut self, world: &mut World, failures: &mut Vec<Error>, panics: &mut Panics) {
        if !self.outbox.is_empty() {
            self.flush_outbox(world, failures, panics);
        }
    }

    fn flush_outbox(&mut self, world: &mut World, failures: &mut Vec<Error>, panics: &mut Panics) {
        failures.append(&mut self.outbox.failures);
        if !self.belongs_to(world) {
            panics.catch(|| self.outbox.queue.take());
            return;
        }
        self.outbox.queue.get_mut().apply(world, panics, &mut |refusal| {
            let each = refusal.iter().cloned().map(Box::new);
            failures.extend(each.map(|error| Error::InSystem { system: self.name, error }));
        });
    }
}
