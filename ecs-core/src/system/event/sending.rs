//! The world's calls for events.

use std::any::{Any, TypeId};

use super::definition::Event;
use super::queue::{EventQueue, Host, deliver};
use crate::util::panics::Panics;
use crate::world::parts::topic::{Notice, Topic};
use crate::world::state::World;

struct Updating<'a>(&'a mut World, &'a mut Panics);

impl Host for Updating<'_> {
    fn with_queue(&mut self, visit: &mut dyn FnMut(&mut EventQueue)) {
        visit(self.0.attachment_mut());
    }

    fn receive(&mut self, kind: TypeId, event: &(dyn Any + Sync)) {
        if self.0.has_observers(Topic::Custom(kind)) {
            self.0.notify(Topic::Custom(kind), Notice::Custom(event), self.1);
        }
    }
}

impl World {
    /// Queues an event. Readers see it from now on, and observers at the next [`update`](Self::update).
    pub fn send<E: Event>(&mut self, event: E) {
        self.attachment_mut::<EventQueue>().send(event);
    }

    /// Tells the event's observers at once, and no readers.
    pub fn trigger<E: Event>(&mut self, event: E) {
        self.trigger_any(TypeId::of::<E>(), &event);
    }

    pub(super) fn trigger_any(&mut self, kind: TypeId, event: &(dyn Any + Sync)) {
        let mut panics = Panics::default();
        self.notify(Topic::Custom(kind), Notice::Custom(event), &mut panics);
        self.finish(panics);
    }

    /// Tells observers of the queued events, and applies their commands after each.
    pub(crate) fn deliver_events(&mut self, panics: &mut Panics) {
        let id = self.id();
        deliver(&mut Updating(self, panics), |Updating(world, panics)| {
            panics.catch(|| world.finish(Panics::default()));
            world.id() == id
        });
    }
}
