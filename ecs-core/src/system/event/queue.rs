//! Events of any type, in the order sent. Each is kept until it has been delivered, and every
//! reader has passed it.

use std::any::{Any, TypeId};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::backlog::Transfer;
use super::definition::Event;
use crate::component::link_fields::LinkFields;
use crate::component::resource::{Resource, ResourceInfo};
use crate::component::type_set::key::Key;
use crate::storage::resources::Resources;
use crate::util::grow::get_or_grow;

/// The number of the next event that a reader will see. The reader is gone once it drops its share.
pub(crate) type ReaderPosition = Arc<AtomicU64>;

/// The cursor of a reader that waits for nothing.
pub(crate) const PARKED: u64 = u64::MAX;

/// The events of one type, numbered from the first that was ever sent. It counts as a resource, so
/// that readers and writers are scheduled like those of one.
pub struct Events<E> {
    /// An event is `None` while it is being delivered.
    pub(super) kept: VecDeque<Option<E>>,
    pub(super) first: u64,
    pub(super) delivered: u64,
    /// How many have a place in the order of delivery.
    pub(super) scheduled: u64,
    /// A snapshot knows a reader by its place here. That of one who is gone is used again.
    pub(super) cursors: Vec<ReaderPosition>,
}

impl<E> LinkFields<ResourceInfo> for Events<E> {}

impl<E: Event> Resource for Events<E> {
    const TYPE_KEY: Key = Key { hash: !E::TYPE_KEY.hash, ..E::TYPE_KEY };
}

impl<E> Events<E> {
    pub(crate) fn end(&self) -> u64 {
        self.first + self.kept.len() as u64
    }

    pub(crate) fn push(&mut self, event: E) {
        self.kept.push_back(Some(event));
    }

    pub(crate) fn get(&self, number: u64) -> Option<&E> {
        self.kept.get(number.checked_sub(self.first)? as usize)?.as_ref()
    }

    /// Where each reader is.
    pub(super) fn readers(&self) -> impl Iterator<Item = u64> {
        self.cursors.iter().filter(|cursor| Arc::strong_count(cursor) > 1).map(|cursor| cursor.load(Relaxed))
    }

    fn place(&mut self, number: u64) -> Option<&mut Option<E>> {
        self.kept.get_mut(number.checked_sub(self.first)? as usize)
    }

    /// Takes out the oldest event, if nobody waits for it.
    fn pop_unwanted(&mut self) -> Option<E> {
        if self.first == self.delivered || self.readers().any(|next| next <= self.first) {
            return None;
        }
        let event = self.kept.pop_front_if(|event| event.is_some())?;
        self.first += 1;
        event
    }
}

/// The owner of a queue. It lends the queue only for moments, so that a listener may add to it.
pub(crate) trait Host {
    fn with_queue(&mut self, visit: &mut dyn FnMut(&mut EventQueue));
    /// Tells the listeners. It must not panic.
    fn receive(&mut self, kind: TypeId, event: &(dyn Any + Sync));
}

/// Delivers the next event of one type.
pub(crate) type Courier = fn(&mut dyn Host);

fn courier<E: Event>(host: &mut dyn Host) {
    let (mut number, mut event) = (0, None);
    host.with_queue(&mut |queue| {
        let events = queue.events::<E>();
        number = events.delivered;
        event = events.place(number).and_then(Option::take);
        events.delivered += u64::from(event.is_some());
    });
    event.iter().for_each(|event| host.receive(TypeId::of::<E>(), event));
    host.with_queue(&mut |queue| queue.events::<E>().place(number).into_iter().for_each(|place| *place = event.take()));
}

/// Frees the events of one type that nobody waits for. They are dropped outside the host's queue.
fn sweeper<E: Event>(host: &mut dyn Host) {
    loop {
        let mut unwanted = None;
        host.with_queue(&mut |queue| unwanted = queue.events::<E>().pop_unwanted());
        if unwanted.is_none() {
            return;
        }
    }
}

#[derive(Default)]
pub(crate) struct EventQueue {
    pub(crate) by_type: Resources,
    /// For each event that has yet to be delivered, in order, the one who will.
    pub(super) undelivered: VecDeque<Courier>,
    sweepers: Vec<Courier>,
    pub(super) transfers: Vec<Transfer>,
    /// The cursors of the system that is being set up.
    pub(crate) newest_readers: Vec<ReaderPosition>,
}

impl EventQueue {
    pub(crate) fn events<E: Event>(&mut self) -> &mut Events<E> {
        if self.by_type.get::<Events<E>>().is_none() {
            self.by_type.insert(Events::<E> {
                kept: VecDeque::new(),
                first: 0,
                delivered: 0,
                scheduled: 0,
                cursors: Vec::new(),
            });
            self.sweepers.push(sweeper::<E>);
            self.transfers.push(Transfer::of::<E>());
        }
        self.by_type.get_mut().expect("it was inserted above")
    }

    /// A reader of the events that are sent from now on.
    pub(crate) fn add_reader<E: Event>(&mut self) -> ReaderPosition {
        let events = self.events::<E>();
        let place =
            events.cursors.iter().position(|cursor| Arc::strong_count(cursor) == 1).unwrap_or(events.cursors.len());
        let cursor = get_or_grow(&mut events.cursors, place).clone();
        cursor.store(events.end(), Relaxed);
        self.newest_readers.push(cursor.clone());
        cursor
    }

    pub(crate) fn send<E: Event>(&mut self, event: E) {
        self.events().push(event);
        self.schedule::<E>();
    }

    /// Gives an event that has been pushed its place in the order of delivery.
    pub(crate) fn schedule<E: Event>(&mut self) {
        let events = self.events::<E>();
        // After a restore, the event may be gone.
        if events.scheduled < events.end() {
            events.scheduled += 1;
            self.undelivered.push_back(courier::<E>);
        }
    }

    pub(crate) fn waiting(&self) -> usize {
        self.undelivered.len()
    }

    #[inline]
    pub(crate) fn is_unused(&self) -> bool {
        self.sweepers.is_empty()
    }
}

/// Delivers the events that are waiting now, for as long as `go_on` says so after each, and then
/// frees what it can.
pub(super) fn deliver<H: Host>(host: &mut H, mut go_on: impl FnMut(&mut H) -> bool) {
    let mut waiting = 0;
    host.with_queue(&mut |queue| waiting = queue.waiting());
    for _ in 0..waiting {
        let mut next = None;
        host.with_queue(&mut |queue| next = queue.undelivered.pop_front());
        next.into_iter().for_each(|courier| courier(host));
        if !go_on(host) {
            break;
        }
    }
    for index in 0.. {
        let mut sweeper = None;
        host.with_queue(&mut |queue| sweeper = queue.sweepers.get(index).copied());
        let Some(sweeper) = sweeper else { return };
        sweeper(host);
    }
}
