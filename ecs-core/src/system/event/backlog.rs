//! The events of one type that somebody still waits for, as a snapshot holds them.

use std::any::TypeId;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::buffer::{Events, PARKED};
use super::definition::Event;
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

/// Positions count from the first of the events.
#[derive(Default)]
pub(super) struct EventsCopy {
    events: ErasedVec,
    clone_to_vec: Option<CloneToVec>,
    first_waiting: u64,
    first_unordered: u64,
    readers: Vec<u64>,
}

impl EventsCopy {
    pub(super) fn copy_from(&mut self, source: &Self) {
        (self.first_waiting, self.first_unordered) = (source.first_waiting, source.first_unordered);
        self.readers.clone_from(&source.readers);
        self.events.clear();
        if let Some(clone_to_vec) = source.clone_to_vec
            && source.events.slice().len() > 0
        {
            clone_to_vec(source.events.slice(), &mut self.events);
        }
    }
}

impl<E: Event> Events<E> {
    /// The events that a snapshot holds, from number `from` on.
    fn lasting_from(&self, from: u64) -> impl Iterator<Item = &[E]> {
        self.all_from(from.max(self.oldest_wanted()))
            .into_iter()
            .filter(|events| !E::TRANSIENT_EVENT && !events.is_empty())
    }

    pub(super) fn check_copyable(&self) -> Result<(), Error> {
        if self.lasting_from(0).next().is_some() {
            clone_to_vec_of::<E>()?;
        }
        Ok(())
    }

    pub(super) fn export(&self, copy: &mut EventsCopy) {
        let count_from = |number| self.lasting_from(number).map(<[E]>::len).sum::<usize>() as u64;
        let position = |number| count_from(0) - count_from(number);
        (copy.first_waiting, copy.first_unordered) = (position(self.first_waiting), position(self.first_unordered));
        copy.readers.clear();
        copy.readers.extend(self.readers.iter().map(|reader| position(reader.load(Relaxed))));
        copy.events.clear();
        copy.clone_to_vec = clone_to_vec_of::<E>().ok();
        if let Some(clone_to_vec) = copy.clone_to_vec {
            self.lasting_from(0).for_each(|events| clone_to_vec(ErasedSlice::of(events), &mut copy.events));
        }
    }

    /// Takes the events of `copy` in place of its own. Readers go by the order in which they came.
    pub(super) fn import(&mut self, copy: &mut EventsCopy, panics: &mut Panics) {
        for old in self.delivered.drain(..).chain(self.waiting.drain(..)) {
            panics.catch(|| drop(old));
        }
        if copy.events.slice().len() > 0 {
            let mut events = copy.events.typed::<E>().drain(..);
            self.delivered.extend(events.by_ref().take(copy.first_waiting as usize));
            self.waiting.extend(events);
        }
        (self.first_delivered, self.first_waiting, self.first_unordered) =
            (0, copy.first_waiting, copy.first_unordered);
        for (index, reader) in self.readers.iter().enumerate() {
            let is_gone = Arc::strong_count(reader) == 1;
            reader
                .store(if is_gone { PARKED } else { copy.readers.get(index).copied().unwrap_or(self.end()) }, Relaxed);
        }
    }
}
