//! Events of any type, and the one order in which they are delivered.
//!
//! Each type has a buffer of its own. The order between types is kept as *runs*: so many events of this type, then so
//! many of that. A run that nobody observes is passed over in one step.

use std::any::{Any, TypeId};
use std::collections::VecDeque;

use super::buffer::{Events, ReaderPosition, StoredEvents, WantedEvents};
use super::definition::{Event, EventInfo};
use crate::storage::resources::Resources;
use crate::util::panics::Panics;

/// The owner of a queue. It lends the queue only for moments, so that a listener may add to it.
pub(super) trait EventHost {
    fn with_queue(&mut self, visit: &mut dyn FnMut(&mut EventQueue));

    /// Whether anyone is listening to this type of event.
    fn has_listeners(&mut self, kind: TypeId) -> bool;

    /// Tells the listeners. It must not panic.
    fn tell_listeners(&mut self, kind: TypeId, event: &(dyn Any + Sync));

    fn panics(&mut self) -> &mut Panics;
}

/// One type of event, with the code that must know that type. Two are equal if they are for the same type.
pub(crate) struct EventType {
    pub(super) kind: TypeId,
    pub(crate) is_transient: bool,
    pub(super) info: fn() -> &'static EventInfo,
    /// Delivers the next event of the first run, or passes over at most so many. Gives how many that was.
    deliver: fn(&mut dyn EventHost, usize) -> usize,
    free: fn(&mut dyn EventHost),
    /// For a queue that has had this type.
    pub(crate) wanted: fn(&EventQueue) -> WantedEvents<'_>,
    pub(super) import: fn(&mut EventQueue, &mut StoredEvents, &mut Panics),
    /// Adds a reader of the events that are sent from now on.
    pub(crate) add_reader: fn(&mut EventQueue) -> ReaderPosition,
    /// The number that the next event will get.
    pub(crate) end: fn(&mut EventQueue) -> u64,
    shrink_to_fit: fn(&mut EventQueue),
}

impl EventType {
    pub(crate) const fn of<E: Event>() -> &'static Self {
        const {
            &Self {
                kind: TypeId::of::<E>(),
                is_transient: E::TRANSIENT_EVENT,
                info: EventInfo::of::<E>,
                deliver: deliver_from_run::<E>,
                free: |host| {
                    let mut unwanted = Vec::new();
                    host.with_queue(&mut |queue| unwanted = queue.events::<E>().take_unwanted());
                    for event in unwanted {
                        host.panics().catch(|| drop(event));
                    }
                },
                wanted: |queue| queue.by_type.get::<Events<E>>().expect("the queue has had this type").wanted(),
                import: |queue, stored, panics| {
                    queue.events::<E>().import(stored, panics);
                    // The commands that were to give these their place in the order are not in a snapshot.
                    queue.order::<E>(usize::MAX);
                },
                add_reader: |queue| queue.events::<E>().add_reader(),
                end: |queue| queue.events::<E>().end(),
                shrink_to_fit: |queue| queue.events::<E>().shrink_to_fit(),
            }
        }
    }
}

impl PartialEq for EventType {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

fn deliver_from_run<E: Event>(host: &mut dyn EventHost, most: usize) -> usize {
    let (is_heard, mut count, mut event) = (host.has_listeners(TypeId::of::<E>()), 0, None);
    host.with_queue(&mut |queue| {
        count = queue.take_from_first_run(TypeId::of::<E>(), if is_heard { 1 } else { most });
        if is_heard && count > 0 {
            event = queue.events::<E>().begin_delivery();
        } else {
            queue.events::<E>().skip_delivery(count);
        }
    });
    if let Some(delivered) = &event {
        host.tell_listeners(TypeId::of::<E>(), delivered);
        host.with_queue(&mut |queue| queue.events::<E>().end_delivery(event.take().expect("the queue is lent once")));
    }
    count
}

/// Events of one type that are delivered one after another.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(crate) event: &'static EventType,
    pub(crate) count: usize,
}

#[derive(Default)]
pub(crate) struct EventQueue {
    /// An [`Events`] for each type.
    pub(crate) by_type: Resources,
    pub(crate) types: Vec<&'static EventType>,
    pub(super) runs: VecDeque<Run>,
    /// How many events those have between them.
    pub(super) waiting: usize,
}

impl EventQueue {
    #[inline]
    pub(crate) fn events<E: Event>(&mut self) -> &mut Events<E> {
        if self.by_type.get::<Events<E>>().is_none() {
            self.by_type.insert(Events::<E>::default());
            self.types.push(EventType::of::<E>());
        }
        self.by_type.get_mut().expect("it was inserted above")
    }

    #[inline]
    pub(crate) fn send<E: Event>(&mut self, event: E) {
        let events = self.events();
        events.push(event);
        events.first_unordered += 1;
        self.add_run::<E>(1);
    }

    /// Gives the next `count` events that have been pushed their place in the order of delivery.
    pub(crate) fn order<E: Event>(&mut self, count: usize) {
        let events = self.events::<E>();
        // After a restore, they may be gone.
        let count = events.end().saturating_sub(events.first_unordered).min(count as u64);
        events.first_unordered += count;
        if count > 0 {
            self.add_run::<E>(count as usize);
        }
    }

    #[inline]
    fn add_run<E: Event>(&mut self, count: usize) {
        self.waiting += count;
        match self.runs.back_mut() {
            Some(run) if run.event.kind == TypeId::of::<E>() => run.count += count,
            _ => self.runs.push_back(Run { event: EventType::of::<E>(), count }),
        }
    }

    /// Shortens the first run by at most `most` events, if it is of this type, and gives how many.
    fn take_from_first_run(&mut self, kind: TypeId, most: usize) -> usize {
        let Some(run) = self.runs.front_mut().filter(|run| run.event.kind == kind) else { return 0 };
        let count = run.count.min(most);
        run.count -= count;
        self.waiting -= count;
        if run.count == 0 {
            self.runs.pop_front();
        }
        count
    }

    /// The order in which the events that are not transient will be delivered.
    pub(crate) fn lasting_runs(&self) -> impl Iterator<Item = Run> {
        self.runs.iter().copied().filter(|run| !run.event.is_transient)
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.runs.shrink_to_fit();
        for index in 0..self.types.len() {
            (self.types[index].shrink_to_fit)(self);
        }
    }

    /// How many events have yet to be delivered.
    pub(crate) fn waiting(&self) -> usize {
        self.waiting
    }

    #[inline]
    pub(crate) fn is_unused(&self) -> bool {
        self.types.is_empty()
    }
}

/// Delivers the events that are waiting now, for as long as `may_continue` says so after each, and then frees what it can.
pub(super) fn deliver<H: EventHost>(host: &mut H, mut may_continue: impl FnMut(&mut H) -> bool) {
    let (mut left, mut next) = (0, None);
    host.with_queue(&mut |queue| left = queue.waiting);
    while left > 0 {
        host.with_queue(&mut |queue| next = queue.runs.front().copied());
        let Some(run) = next else { break };
        // A listener may restore the world or tick the mediator, so the run can end early.
        let mut left_in_run = run.count.min(left);
        while left_in_run > 0 {
            let count = (run.event.deliver)(host, left_in_run);
            left -= count;
            left_in_run = if count == 0 { 0 } else { left_in_run - count };
            if !may_continue(host) {
                (left, left_in_run) = (0, 0);
            }
        }
    }
    for index in 0.. {
        let mut event = None;
        host.with_queue(&mut |queue| event = queue.types.get(index).copied());
        let Some(event) = event else { return };
        (event.free)(host);
    }
}
