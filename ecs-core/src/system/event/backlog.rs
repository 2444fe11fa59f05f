//! The events that somebody still waits for, as a snapshot or a decoded save holds them.
//!
//! Who waits for which is not here: a reader's position is part of its owner's progress.

use super::buffer::StoredEvents;
use super::queue::{EventQueue, EventType, Run};
use crate::error::kinds::Error;
use crate::util::erased::ErasedSlice;
use crate::util::panics::Panics;

#[derive(Default)]
pub(crate) struct Backlog {
    pub(crate) by_type: Vec<(&'static EventType, StoredEvents)>,
    /// For each type, these have between them the events from `first_waiting` to `first_unordered`.
    pub(crate) runs: Vec<Run>,
}

impl Backlog {
    /// Makes it have an entry for each of `types`, and keeps the buffers that it has.
    fn set_types(&mut self, types: impl ExactSizeIterator<Item = &'static EventType>) {
        self.by_type.truncate(types.len());
        for (index, event) in types.enumerate() {
            match self.by_type.get_mut(index) {
                Some(entry) => entry.0 = event,
                None => self.by_type.push((event, StoredEvents::default())),
            }
        }
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.runs.clone_from(&source.runs);
        self.set_types(source.by_type.iter().map(|(event, _)| *event));
        for ((event, stored), (_, source)) in self.by_type.iter_mut().zip(&source.by_type) {
            stored.first_waiting = source.first_waiting;
            stored.first_unordered = source.first_unordered;
            clone_events(event, &[source.events.slice()], stored);
        }
    }
}

/// Replaces the stored events with clones of `slices`.
fn clone_events(event: &EventType, slices: &[ErasedSlice<'_>], stored: &mut StoredEvents) {
    stored.events.clear();
    for &slice in slices.iter().filter(|slice| slice.len() > 0) {
        event.clone_to_vec().expect("`check_copyable` has passed")(slice, &mut stored.events);
    }
}

impl EventQueue {
    pub(crate) fn check_copyable(&self) -> Result<(), Error> {
        let mut wanted = self.types.iter().filter(|event| (event.wanted)(self).len() > 0);
        wanted.try_for_each(|event| event.clone_to_vec().map(drop))
    }

    /// Clones the wanted events, after [`Self::check_copyable`].
    pub(crate) fn export(&self, backlog: &mut Backlog) {
        backlog.runs.clear();
        backlog.runs.extend(self.lasting_runs());
        backlog.set_types(self.types.iter().copied());
        for (event, stored) in &mut backlog.by_type {
            let wanted = (event.wanted)(self);
            stored.first_waiting = wanted.first_waiting();
            stored.first_unordered = wanted.first_unordered();
            clone_events(event, &wanted.slices, stored);
        }
    }

    /// Takes the backlog's events in place of its own. The caller goes on to set every reader.
    pub(crate) fn import(&mut self, backlog: &mut Backlog, panics: &mut Panics) {
        self.runs.clear();
        self.runs.extend(&backlog.runs);
        self.waiting = self.runs.iter().map(|run| run.count).sum();
        for index in 0..self.types.len() {
            let event = self.types[index];
            if backlog.by_type.iter().all(|(stored, _)| *stored != event) {
                (event.import)(self, &mut StoredEvents::default(), panics);
            }
        }
        for (event, stored) in &mut backlog.by_type {
            (event.import)(self, stored, panics);
        }
    }
}
