//! All that decides how a world goes on, as a few hashes, and what differs when those do.
//!
//! A checksum is not enough to find the first system that strays. Events, the order of rows and links, and change stamps
//! are not in it, and a difference in one of them would be blamed on the next system that it misleads.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use ecs_format::{BinaryWriter, Purpose};
use foldhash::quality::FixedState;

use super::diff::{Comparison, Difference};
use super::values::ReflectedType;
use crate::error::kinds::Error;
use crate::persist::snapshot::Snapshot;
use crate::system::event::queue::{EventQueue, EventType};
use crate::util::erased::ErasedSlice;
use crate::world::state::World;
use crate::world::transfer::Bookkeeping;

/// The names of the hashes in [`Fingerprint::arrangement`].
const ARRANGEMENT: [&str; 3] = ["(order of iteration)", "(order of links)", "(marks for `Changed`)"];

#[derive(PartialEq)]
pub(super) struct Fingerprint {
    /// The parts of the checksum.
    sums: BTreeMap<&'static str, u64>,
    /// By type, a hash of the events that wait, or only their number if they cannot be serialised.
    events: BTreeMap<&'static str, u64>,
    event_order: u64,
    /// A `transient` component outlives a restore, and can change these with no fault of any system.
    pub(super) arrangement: [u64; 3],
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// The events of each type that have yet to be delivered, if there are any.
fn waiting_events(world: &World) -> Vec<(&'static EventType, Vec<ErasedSlice<'_>>)> {
    let Some(queue) = world.attachment::<EventQueue>() else { return Vec::new() };
    let of_type = |event: &'static EventType| {
        let wanted = (event.wanted)(queue);
        (event, wanted.each().skip(wanted.first_waiting() as usize).collect::<Vec<_>>())
    };
    queue.types.iter().copied().map(of_type).filter(|(_, events)| !events.is_empty()).collect()
}

fn reflected(event: &'static EventType) -> Option<ReflectedType> {
    let traits = &event.registration()?.traits;
    traits.encode.is_some().then_some(ReflectedType { name: event.name(), traits })
}

fn hash_events(event: &'static EventType, events: &[ErasedSlice<'_>]) -> u64 {
    let mut writer = BinaryWriter::new(Purpose::Sum);
    if let Some(encoder) = reflected(event).and_then(|reflected| reflected.traits.encode) {
        // An event that cannot be written is no mistake, since a save leaves it out.
        _ = events.iter().try_for_each(|&event| encoder.write(event, &mut writer));
    }
    hash((events.len(), writer.bytes))
}

fn arrangement(world: &World) -> [u64; 3] {
    let (mut rows, mut stamps) = (0, 0_u64);
    for table in world.tables().filter(|table| !table.entities().is_empty()) {
        rows = hash((rows, table.entities()));
        for (info, _) in table.columns().filter(|(info, _)| info.declaration.tracked && !info.is_transient()) {
            let each = table.entities().iter().enumerate().map(|(row, entity)| hash((entity, table.stamps(info, row))));
            stamps = each.fold(stamps, u64::wrapping_add);
        }
    }
    let mut bookkeeping = Bookkeeping::default();
    world.export_bookkeeping(&mut bookkeeping);
    let links = bookkeeping.links.iter().filter(|(_, records)| !records.is_empty());
    let resources = bookkeeping.resource_stamps.iter().filter(|(info, _)| !info.save_options.transient);
    [
        rows,
        links.map(|(info, records)| hash((info.id(), records))).fold(0, u64::wrapping_add),
        resources.map(|(info, tick)| hash((info.index(), tick))).fold(stamps, u64::wrapping_add),
    ]
}

/// The first name under which the two have different numbers.
fn first_unequal([left, right]: [&BTreeMap<&'static str, u64>; 2]) -> Option<&'static str> {
    left.keys().chain(right.keys()).copied().find(|name| left.get(name) != right.get(name))
}

fn first_event_difference(name: &str, worlds: [&World; 2]) -> Option<Difference> {
    let [left, right] = worlds.map(|world| waiting_events(world).into_iter().find(|(event, _)| event.name() == name));
    let event = left.as_ref().or(right.as_ref())?.0;
    let sides = [left, right].map(|side| side.map(|(_, events)| events).unwrap_or_default());
    let mut comparison = Comparison::new();
    comparison.compare_texts(&format!("(number of {name} events)"), sides.each_ref().map(|all| all.len().to_string()));
    for (index, (&left, &right)) in sides[0].iter().zip(&sides[1]).enumerate() {
        if comparison.found.is_empty() {
            let label = || format!("(event {index}) {name}");
            comparison.compare_values(None, label, reflected(event)?, [Some(left), Some(right)]).ok()?;
        }
    }
    comparison.found.into_iter().next()
}

impl Fingerprint {
    pub(super) fn of(world: &World) -> Result<Self, Error> {
        let mut events = BTreeMap::new();
        for (event, waiting) in waiting_events(world) {
            let sum: &mut u64 = events.entry(event.name()).or_default();
            *sum = sum.wrapping_add(hash_events(event, &waiting));
        }
        let runs = world.attachment().into_iter().flat_map(EventQueue::lasting_runs);
        let event_order = runs.fold(0, |earlier, run| hash((earlier, run.event.name(), run.count)));
        Ok(Self { sums: world.checksum_by_type()?, events, event_order, arrangement: arrangement(world) })
    }

    /// Whether one snapshot will do for both, to find what differs.
    pub(super) fn has_values_of(&self, other: &Self) -> bool {
        self.sums == other.sums && self.events == other.events
    }

    /// The first way in which the world of `snapshot`, whose fingerprint this is, differs from `world`, whose fingerprint is
    /// `now`. With no snapshot, it can name only the type.
    pub(super) fn first_difference(
        &self,
        snapshot: Option<&Snapshot>,
        now: &Self,
        world: &World,
    ) -> Option<Difference> {
        let unexplained = |path: &str| Difference::new(None, path, [None, None]);
        let then = || {
            let mut then = World::new();
            then.restore(snapshot?).ok().map(|()| then)
        };
        if let Some(name) = first_unequal([&self.sums, &now.sums]) {
            let found = then().and_then(|then| then.diff(world).ok()?.into_iter().next());
            return Some(found.unwrap_or_else(|| unexplained(name)));
        }
        if let Some(name) = first_unequal([&self.events, &now.events]) {
            let found = then().and_then(|then| first_event_difference(name, [&then, world]));
            return Some(found.unwrap_or_else(|| unexplained(&format!("({name} events)"))));
        }
        (self.event_order != now.event_order).then(|| unexplained("(order of events)"))
    }

    pub(super) fn first_difference_in_arrangement(&self, now: &Self) -> Option<Difference> {
        let index = (0..ARRANGEMENT.len()).find(|&index| self.arrangement[index] != now.arrangement[index])?;
        Some(Difference::new(None, ARRANGEMENT[index], [None, None]))
    }
}
