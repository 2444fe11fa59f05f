//! The events in a save: those that an observer or a reader still waits for.
//!
//! An event never makes a save or a load fail. One that cannot be written or read back is dropped, and the header's
//! positions among the events close up around it.

use ecs_format::Fault;

use super::header::Header;
use super::labels::Labels;
use super::names::{TypeLookup, saved_event};
use crate::component::codec::Codec;
use crate::system::event::backlog::Backlog;
use crate::system::event::buffer::StoredEvents;
use crate::system::event::queue::{EventQueue, EventType, Run};
use crate::system::event::registration::EventRegistration;
use crate::util::erased::{ErasedSlice, ErasedVec};
use crate::world::state::World;

/// Writes one value in some format, and reads it back.
pub(super) type RoundTrip<'a> = &'a dyn Fn(Codec, ErasedSlice<'_>) -> Result<(), Fault>;

/// The events of one type that are to be written, each alone. There is at least one.
pub(super) struct SavedEvents<'a> {
    pub(super) name: &'static str,
    pub(super) codec: Codec,
    pub(super) events: Vec<ErasedSlice<'a>>,
}

/// Those of every event type that the world has had.
pub(super) fn event_labels(world: &World) -> Labels<EventRegistration> {
    let types = world.attachment().into_iter().flat_map(|queue: &EventQueue| &queue.types);
    Labels::new(EventRegistration::all(), types.filter_map(|event| event.registration()))
}

fn codec_of(event: &EventType) -> Option<Codec> {
    event.registration()?.traits.codec(event.name()).ok()
}

/// The names of the types of which `round_trip` would drop an event.
pub(super) fn unsaved_events(world: &World, round_trip: RoundTrip<'_>) -> Vec<String> {
    let Some(queue) = world.attachment::<EventQueue>() else { return Vec::new() };
    let loses_any = |event: &&&EventType| {
        let codec = codec_of(event);
        (event.wanted)(queue).each().any(|value| codec.is_none_or(|codec| round_trip(codec, value).is_err()))
    };
    queue.types.iter().filter(loses_any).map(|event| event.name().to_owned()).collect()
}

/// Gives the events to write, sorted by name, and notes their order in the header, which has the readers' cursors.
pub(super) fn gather_events<'a>(
    world: &'a World,
    labels: &Labels<EventRegistration>,
    header: &mut Header,
    round_trip: RoundTrip<'_>,
) -> Vec<SavedEvents<'a>> {
    let Some(queue) = world.attachment::<EventQueue>() else { return Vec::new() };
    let label = |event: &EventType| event.registration().map(|registration| labels.of(registration));
    // In the middle of a frame, some have no place in the order yet. They get the one that a restore would give them.
    let unordered = queue.types.iter().map(|&event| {
        let wanted = (event.wanted)(queue);
        Run { event, count: (wanted.len() - wanted.first_unordered()) as usize }
    });
    let runs = queue.lasting_runs().chain(unordered);
    header.events.order = runs.filter_map(|run| Some((label(run.event)?.to_owned(), run.count as u64))).collect();

    let mut saved = Vec::new();
    for &event in &queue.types {
        let Some(name) = label(event) else { continue };
        let codec = codec_of(event);
        let can_be_saved = |value| codec.is_some_and(|codec| round_trip(codec, value).is_ok());
        let is_kept: Vec<_> = (event.wanted)(queue).each().map(can_be_saved).collect();
        header.events.delivered.insert(name.to_owned(), (event.wanted)(queue).first_waiting());
        close_gaps(header, name, &is_kept);

        let events: Vec<_> =
            (event.wanted)(queue).each().zip(&is_kept).filter(|(_, kept)| **kept).map(|(value, _)| value).collect();
        saved.extend(codec.filter(|_| !events.is_empty()).map(|codec| SavedEvents { name, codec, events }));
    }
    header.events.delivered.retain(|_, count| *count > 0);
    header.events.order.retain(|(_, count)| *count > 0);
    saved.sort_by_key(|events| events.name);

    let mut paths = labels.paths();
    paths.retain(|name, _| {
        saved.iter().any(|events| events.name == name) || header.cursors_mut().any(|cursor| cursor.0 == *name)
    });
    header.paths.events = paths;
    saved
}

/// Makes the header count only the events of this name that are kept. It also mends counts that are too large.
fn close_gaps(header: &mut Header, name: &str, is_kept: &[bool]) {
    let mut kept_before = vec![0];
    for &is_kept in is_kept {
        kept_before.push(kept_before[kept_before.len() - 1] + u64::from(is_kept));
    }
    let new_position = |old: u64| kept_before[old.min(is_kept.len() as u64) as usize];

    let mut position = 0;
    if let Some(delivered) = header.events.delivered.get_mut(name) {
        position = std::mem::replace(delivered, new_position(*delivered));
    }
    for (_, count) in header.events.order.iter_mut().filter(|(label, _)| label == name) {
        let end = position.saturating_add(*count);
        *count = new_position(end) - new_position(position);
        position = end;
    }
    for (_, cursor) in header.cursors_mut().filter(|(label, _)| label == name) {
        *cursor = cursor.map(new_position);
    }
}

/// The events that have been read from a save.
#[derive(Default)]
pub(super) struct LoadedEvents(Vec<(String, &'static EventType, ErasedVec)>);

impl LoadedEvents {
    /// Reads the events that the save has under `name`. `decode` gives a vector of one event, if it can.
    pub(super) fn read<Encoded>(
        &mut self,
        name: &str,
        encoded: &[Encoded],
        header: &mut Header,
        lookup: &mut TypeLookup,
        decode: impl Fn(Codec, &Encoded) -> Option<ErasedVec>,
    ) {
        if lookup.ignores_resources || self.0.iter().any(|(known, ..)| known == name) {
            return;
        }
        let is_new = |event: &&EventType| self.0.iter().all(|(_, known, _)| known != event);
        let event = saved_event(name, &header.paths.events).filter(|event| !event.is_transient).filter(is_new);
        let codec = event.and_then(codec_of);
        let mut events = ErasedVec::default();
        let mut is_kept = Vec::new();
        for encoded in encoded {
            let decoded = codec.and_then(|codec| decode(codec, encoded));
            is_kept.push(decoded.is_some());
            events.append(decoded.unwrap_or_default());
        }
        if is_kept.contains(&false) {
            lookup.skipped.insert(name.to_owned());
        }
        close_gaps(header, name, &is_kept);
        self.0.extend(event.map(|event| (name.to_owned(), event, events)));
    }

    /// Events to which the header gives no place are delivered last.
    pub(super) fn into_backlog(self, header: &Header) -> Backlog {
        let mut backlog = Backlog::default();
        let mut names = Vec::new();
        for (name, event, events) in self.0 {
            let first_waiting = header.events.delivered.get(&name).copied().unwrap_or(0);
            backlog.by_type.push((event, StoredEvents { events, first_waiting, first_unordered: first_waiting }));
            names.push(name);
        }
        for (name, count) in header.events.order.iter().filter(|(_, count)| *count > 0) {
            let Some(index) = names.iter().position(|known| known == name) else { continue };
            let (event, stored) = &mut backlog.by_type[index];
            stored.first_unordered += count;
            backlog.runs.push(Run { event, count: *count as usize });
        }
        backlog
    }
}
