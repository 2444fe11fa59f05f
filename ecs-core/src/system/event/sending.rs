//! The world's calls for events.

use std::any::{Any, TypeId};

use super::definition::Event;
use super::queue::{EventHost, EventQueue, deliver};
use crate::util::panics::Panics;
use crate::world::parts::topic::{Notice, Topic};
use crate::world::state::World;

/// A world that is delivering its events.
struct Delivering<'a> {
    world: &'a mut World,
    panics: &'a mut Panics,
}

impl EventHost for Delivering<'_> {
    fn with_queue(&mut self, visit: &mut dyn FnMut(&mut EventQueue)) {
        visit(self.world.attachment_mut());
    }

    fn has_listeners(&mut self, kind: TypeId) -> bool {
        self.world.has_observers(Topic::Custom(kind))
    }

    fn tell_listeners(&mut self, kind: TypeId, event: &(dyn Any + Sync)) {
        self.world.notify(Topic::Custom(kind), Notice::Custom(event), self.panics);
    }

    fn panics(&mut self) -> &mut Panics {
        self.panics
    }
}

impl World {
    /// Queues an event. Readers see it from now on, and observers at the next [`update`](Self::update).
    #[inline]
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
        deliver(&mut Delivering { world: self, panics }, |Delivering { world, panics }| {
            panics.catch(|| world.finish(Panics::default()));
            world.id() == id
        });
    }
}
