//! The events that somebody still waits for, as a snapshot holds them.

use std::any::TypeId;
use std::sync::atomic::Ordering::Relaxed;

use super::definition::Event;
use super::queue::{Courier, EventQueue, Events, PARKED};
use crate::error::kinds::{Error, MissingTraits};
use crate::util::erased::{CloneToVec, ErasedSlice, ErasedVec};
use crate::util::names::short_name_of;
use crate::util::panics::Panics;
use crate::util::type_cache::TypeCache;

/// What `#[derive(Event)]` leaves for snapshots to find.
pub struct EventRegistration {
    /// The event.
    pub kind: TypeId,
    /// Its `Clone`.
    pub clone_to_vec: Option<CloneToVec>,
}

inventory::collect!(EventRegistration);

/// The functions for one type of event.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub(super) kind: TypeId,
    check: fn(&EventQueue) -> Result<(), Error>,
    export: fn(&EventQueue, &mut Unread),
    import: fn(&mut EventQueue, &mut Unread, &mut Panics),
}

/// Those of one type. Positions count from the first of them.
#[derive(Default)]
struct Unread {
    events: ErasedVec,
    clone_to_vec: Option<CloneToVec>,
    delivered: u64,
    scheduled: u64,
    cursors: Vec<u64>,
}

#[derive(Default)]
pub(crate) struct Backlog {
    by_type: Vec<(Transfer, Unread)>,
    undelivered: Vec<Courier>,
}

/// How to clone an `E`, or why there is no way.
fn clone_to_vec_of<E: Event>() -> Result<CloneToVec, Error> {
    static KNOWN: TypeCache<(String, Option<&EventRegistration>)> = TypeCache::new();
    let find = |_| {
        (short_name_of::<E>(), inventory::iter::<EventRegistration>().find(|entry| entry.kind == TypeId::of::<E>()))
    };
    let (name, registration) = KNOWN.get(TypeId::of::<E>(), find);
    registration
        .ok_or(Error::NotRegistered { name, kind: "event" })?
        .clone_to_vec
        .ok_or(Error::missing_traits(name, MissingTraits::CLONE))
}

impl<E: Event> Events<E> {
    /// The events that an observer or a reader has yet to get, with their numbers.
    fn awaited(&self) -> impl Iterator<Item = (u64, &E)> {
        let oldest = self.readers().fold(self.delivered, u64::min);
        (oldest..if E::TRANSIENT_EVENT { oldest } else { self.end() })
            .filter_map(|number| Some((number, self.get(number)?)))
    }
}

impl Transfer {
    pub(super) fn of<E: Event>() -> Self {
        Self { kind: TypeId::of::<E>(), check: check::<E>, export: export::<E>, import: import::<E> }
    }
}

fn check<E: Event>(queue: &EventQueue) -> Result<(), Error> {
    queue
        .by_type
        .get::<Events<E>>()
        .and_then(|events| events.awaited().next())
        .map_or(Ok(()), |_| clone_to_vec_of::<E>().map(drop))
}

fn export<E: Event>(queue: &EventQueue, unread: &mut Unread) {
    let Some(events) = queue.by_type.get::<Events<E>>() else { return };
    let position = |number: u64| events.awaited().take_while(|(its, _)| *its < number).count() as u64;
    (unread.clone_to_vec, unread.delivered, unread.scheduled) =
        (clone_to_vec_of::<E>().ok(), position(events.delivered), position(events.scheduled));
    unread.cursors.clear();
    unread.cursors.extend(events.cursors.iter().map(|cursor| position(cursor.load(Relaxed))));
    unread.events.clear();
    for ((_, event), clone_to_vec) in events.awaited().zip(unread.clone_to_vec.iter().cycle()) {
        clone_to_vec(ErasedSlice::one(event), &mut unread.events);
    }
}

fn import<E: Event>(queue: &mut EventQueue, unread: &mut Unread, panics: &mut Panics) {
    let events = queue.events::<E>();
    while let Some(old) = events.kept.pop_front() {
        panics.catch(|| drop(old));
    }
    if unread.events.slice().len() > 0 {
        events.kept.extend(unread.events.typed::<E>().drain(..).map(Some));
    }
    (events.first, events.delivered, events.scheduled) = (0, unread.delivered, unread.scheduled);
    for (index, cursor) in events.cursors.iter().enumerate() {
        let is_gone = std::sync::Arc::strong_count(cursor) == 1;
        cursor
            .store(if is_gone { PARKED } else { unread.cursors.get(index).copied().unwrap_or(events.end()) }, Relaxed);
    }
    // A writer's events get their place in the order only when its commands apply.
    (unread.scheduled..events.end()).for_each(|_| queue.schedule::<E>());
}

impl Backlog {
    fn resize(&mut self, kinds: impl ExactSizeIterator<Item = Transfer>) {
        self.by_type.truncate(kinds.len());
        for (index, transfer) in kinds.enumerate() {
            match self.by_type.get_mut(index) {
                Some(kept) => kept.0 = transfer,
                None => self.by_type.push((transfer, Unread::default())),
            }
        }
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.undelivered.clone_from(&source.undelivered);
        self.resize(source.by_type.iter().map(|(transfer, _)| *transfer));
        for ((_, unread), (_, source)) in self.by_type.iter_mut().zip(&source.by_type) {
            (unread.delivered, unread.scheduled) = (source.delivered, source.scheduled);
            unread.cursors.clone_from(&source.cursors);
            unread.events.clear();
            if let Some(clone_to_vec) = source.clone_to_vec.filter(|_| source.events.slice().len() > 0) {
                clone_to_vec(source.events.slice(), &mut unread.events);
            }
        }
    }
}

impl EventQueue {
    pub(crate) fn check_copyable(&self) -> Result<(), Error> {
        self.transfers.iter().try_for_each(|transfer| (transfer.check)(self))
    }

    pub(crate) fn export(&self, backlog: &mut Backlog) {
        backlog.undelivered.clear();
        backlog.undelivered.extend(&self.undelivered);
        backlog.resize(self.transfers.iter().copied());
        backlog.by_type.iter_mut().for_each(|(transfer, unread)| (transfer.export)(self, unread));
    }

    /// Takes the backlog's events in place of its own. Readers go by the order in which they came.
    pub(crate) fn import(&mut self, backlog: &mut Backlog, panics: &mut Panics) {
        self.undelivered.clear();
        self.undelivered.extend(&backlog.undelivered);
        for index in 0..self.transfers.len() {
            let transfer = self.transfers[index];
            if backlog.by_type.iter().all(|(saved, _)| saved.kind != transfer.kind) {
                (transfer.import)(self, &mut Unread::default(), panics);
            }
        }
        backlog.by_type.iter_mut().for_each(|(transfer, unread)| (transfer.import)(self, unread, panics));
    }
}
