//! Events of any type, and the one order in which they are delivered.
//!
//! Each type has a buffer of its own. The order between types is kept as *runs*: so many events of this type, then so
//! many of that. A run that nobody observes is passed over in one step.

use std::any::{Any, TypeId};
use std::collections::VecDeque;

use super::backlog::EventsCopy;
use super::buffer::{Events, ReaderPosition};
use super::definition::Event;
use crate::error::kinds::Error;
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

/// The typed code for one type of event.
struct EventOps {
    kind: TypeId,
    is_transient: bool,
    /// Delivers the next event of the first run, or passes over at most so many. Gives how many that was.
    deliver: fn(&mut dyn EventHost, usize) -> usize,
    free: fn(&mut dyn EventHost),
    check_copyable: fn(&EventQueue) -> Result<(), Error>,
    export: fn(&EventQueue, &mut EventsCopy),
    import: fn(&mut EventQueue, &mut EventsCopy, &mut Panics),
}

impl EventOps {
    fn of<E: Event>() -> &'static Self {
        const {
            &Self {
                kind: TypeId::of::<E>(),
                is_transient: E::TRANSIENT_EVENT,
                deliver: deliver_from_run::<E>,
                free: |host| {
                    let mut unwanted = Vec::new();
                    host.with_queue(&mut |queue| unwanted = queue.events::<E>().take_unwanted());
                    for event in unwanted {
                        host.panics().catch(|| drop(event));
                    }
                },
                check_copyable: |queue| queue.by_type.get().map_or(Ok(()), Events::<E>::check_copyable),
                export: |queue, copy| {
                    if let Some(events) = queue.by_type.get::<Events<E>>() {
                        events.export(copy);
                    }
                },
                import: |queue, copy, panics| {
                    queue.events::<E>().import(copy, panics);
                    // The commands that were to give these their place in the order are not in a snapshot.
                    queue.order::<E>(usize::MAX);
                },
            }
        }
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
struct Run {
    ops: &'static EventOps,
    count: usize,
}

#[derive(Default)]
pub(crate) struct EventQueue {
    /// An [`Events`] for each type.
    pub(crate) by_type: Resources,
    types: Vec<&'static EventOps>,
    runs: VecDeque<Run>,
    /// How many events those have between them.
    waiting: usize,
    /// The readers of the system that is being set up.
    pub(crate) newest_readers: Vec<ReaderPosition>,
}

impl EventQueue {
    #[inline]
    pub(crate) fn events<E: Event>(&mut self) -> &mut Events<E> {
        if self.by_type.get::<Events<E>>().is_none() {
            self.by_type.insert(Events::<E>::default());
            self.types.push(EventOps::of::<E>());
        }
        self.by_type.get_mut().expect("it was inserted above")
    }

    /// A reader of the events that are sent from now on.
    pub(crate) fn add_reader<E: Event>(&mut self) -> ReaderPosition {
        let reader = self.events::<E>().add_reader();
        self.newest_readers.push(reader.clone());
        reader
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
            Some(run) if run.ops.kind == TypeId::of::<E>() => run.count += count,
            _ => self.runs.push_back(Run { ops: EventOps::of::<E>(), count }),
        }
    }

    /// Shortens the first run by at most `most` events, if it is of this type, and gives how many.
    fn take_from_first_run(&mut self, kind: TypeId, most: usize) -> usize {
        let Some(run) = self.runs.front_mut().filter(|run| run.ops.kind == kind) else { return 0 };
        let count = run.count.min(most);
        run.count -= count;
        self.waiting -= count;
        if run.count == 0 {
            self.runs.pop_front();
        }
        count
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

/// Delivers the events that are waiting now, for as long as `go_on` says so after each, and then frees what it can.
pub(super) fn deliver<H: EventHost>(host: &mut H, mut go_on: impl FnMut(&mut H) -> bool) {
    let (mut left, mut next) = (0, None);
    host.with_queue(&mut |queue| left = queue.waiting);
    while left > 0 {
        host.with_queue(&mut |queue| next = queue.runs.front().copied());
        let Some(run) = next else { break };
        // A listener may restore the world or tick the mediator, so the run can end early.
        let mut left_in_run = run.count.min(left);
        while left_in_run > 0 {
            let count = (run.ops.deliver)(host, left_in_run);
            left -= count;
            left_in_run = if count == 0 { 0 } else { left_in_run - count };
            if !go_on(host) {
                (left, left_in_run) = (0, 0);
            }
        }
    }
    for index in 0.. {
        let mut ops = None;
        host.with_queue(&mut |queue| ops = queue.types.get(index).copied());
        let Some(ops) = ops else { return };
        (ops.free)(host);
    }
}

/// The events that somebody still waits for, as a snapshot holds them.
#[derive(Default)]
pub(crate) struct Backlog {
    by_type: Vec<(&'static EventOps, EventsCopy)>,
    runs: Vec<Run>,
}

impl Backlog {
    /// Makes it have an entry for each of `types`, and keeps the buffers that it has.
    fn set_types(&mut self, types: impl ExactSizeIterator<Item = &'static EventOps>) {
        self.by_type.truncate(types.len());
        for (index, ops) in types.enumerate() {
            match self.by_type.get_mut(index) {
                Some(entry) => entry.0 = ops,
                None => self.by_type.push((ops, EventsCopy::default())),
            }
        }
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.runs.clone_from(&source.runs);
        self.set_types(source.by_type.iter().map(|(ops, _)| *ops));
        for ((_, copy), (_, source)) in self.by_type.iter_mut().zip(&source.by_type) {
            copy.copy_from(source);
        }
    }
}

impl EventQueue {
    pub(crate) fn check_copyable(&self) -> Result<(), Error> {
        self.types.iter().try_for_each(|ops| (ops.check_copyable)(self))
    }

    pub(crate) fn export(&self, backlog: &mut Backlog) {
        backlog.runs.clear();
        backlog.runs.extend(self.runs.iter().filter(|run| !run.ops.is_transient));
        backlog.set_types(self.types.iter().copied());
        backlog.by_type.iter_mut().for_each(|(ops, copy)| (ops.export)(self, copy));
    }

    /// Takes the backlog's events in place of its own.
    pub(crate) fn import(&mut self, backlog: &mut Backlog, panics: &mut Panics) {
        self.runs.clear();
        self.runs.extend(&backlog.runs);
        self.waiting = self.runs.iter().map(|run| run.count).sum();
        for index in 0..self.types.len() {
            let ops = self.types[index];
            if backlog.by_type.iter().all(|(stored, _)| stored.kind != ops.kind) {
                (ops.import)(self, &mut EventsCopy::default(), panics);
            }
        }
        backlog.by_type.iter_mut().for_each(|(ops, copy)| (ops.import)(self, copy, panics));
    }
}
