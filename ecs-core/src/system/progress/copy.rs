//! A world's records, as a snapshot or a decoded save holds them.
//!
//! A snapshot shares each roster with its record. So a restore into the same world finds each owner by that pointer, and
//! allocates nothing.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::claim::find_claim;
use super::format_1::Format1Ticks;
use super::marks::MarkKind;
use super::record::{Record, Standing};
use super::records::Records;
use super::roster::{OwnerKind, Roster};
use crate::system::event::buffer::PARKED;
use crate::system::event::queue::EventQueue;
use crate::system::time::resource::Time;
use crate::world::state::World;

pub(crate) struct RecordCopy {
    pub(crate) roster: Arc<Roster>,
    pub(crate) time: Time,
    /// One for each of the roster's marks. A cursor is `PARKED`, or a position among the events that are copied with it.
    pub(crate) numbers: Vec<u64>,
}

#[derive(Default)]
pub(crate) struct Progress {
    /// The world's `Time` resource.
    pub(crate) time: Option<Time>,
    pub(crate) schedules: Vec<RecordCopy>,
    pub(crate) functions: Vec<RecordCopy>,
    pub(crate) format_1_ticks: Format1Ticks,
}

impl Progress {
    /// Becomes that of `world`, in its own buffers.
    pub(crate) fn export_from(&mut self, world: &World) {
        let (no_records, no_events) = (Records::default(), EventQueue::default());
        let records = world.attachment().unwrap_or(&no_records);
        let events = world.attachment().unwrap_or(&no_events);
        self.time = world.resource().copied();
        self.format_1_ticks.clone_from(&records.format_1_ticks);

        // A blank schedule is left out where the record that it will claim stands for it.
        let schedules = records.schedules.iter().enumerate().filter(|&(index, record)| {
            let will_claim = record.standing() == Standing::Blank && find_claim(&records.schedules, index).is_some();
            // Nothing would tell a later load that it is no clock of its own.
            let is_copied_clock = record.is_lent && matches!(record.roster.kind, OwnerKind::Format1 { .. });
            !record.is_gone() && !will_claim && !is_copied_clock
        });
        export_list(schedules.map(|(_, record)| record), events, &mut self.schedules);
        let functions = records.functions.iter().filter(|record| !record.is_gone() && has_begun(record));
        export_list(functions, events, &mut self.functions);
    }

    /// The world must have imported the events that go with it.
    pub(crate) fn import_into(&self, world: &mut World) {
        world.with_records(|records, events| {
            records.format_1_ticks.clone_from(&self.format_1_ticks);
            import_list(&self.schedules, events, &mut records.schedules);
            import_list(&self.functions, events, &mut records.functions);
            for record in records.functions.iter_mut().filter(|record| record.has_owner()) {
                if record.standing() == Standing::Stored {
                    record.set_standing(Standing::Running);
                }
            }
            while let Some(blank) = records.functions.iter().position(|record| record.standing() == Standing::Blank) {
                records.claim_for_function(blank);
            }
            records.resume_frames(events);
        });
        // A world that has a schedule always has a `Time`.
        if self.time.is_some() || world.resource::<Time>().is_some() {
            world.insert_resource(self.time.unwrap_or_default());
        }
    }
}

/// Whether a function's record differs from none at all.
fn has_begun(record: &Record) -> bool {
    record.marks().any(|(kind, number)| number.load(Relaxed) != if let MarkKind::Cursor(_) = kind { PARKED } else { 0 })
}

fn export_list<'a>(records: impl Iterator<Item = &'a Record>, events: &EventQueue, copies: &mut Vec<RecordCopy>) {
    let mut count = 0;
    for record in records {
        if count == copies.len() {
            copies.push(RecordCopy { roster: record.roster.clone(), time: record.time, numbers: Vec::new() });
        }
        let copy = &mut copies[count];
        copy.roster.clone_from(&record.roster);
        copy.time = record.time;
        copy.numbers.clear();
        copy.numbers.extend(record.marks().map(|(kind, number)| match (kind, number.load(Relaxed)) {
            (MarkKind::Cursor(event), number) if number != PARKED => (event.wanted)(events).position(number),
            (_, number) => number,
        }));
        count += 1;
    }
    copies.truncate(count);
}

/// Makes the first of `records` stored ones, from `copies`. Of the rest, those that have an owner become blank.
fn import_list(copies: &[RecordCopy], events: &mut EventQueue, records: &mut Vec<Record>) {
    for (index, copy) in copies.iter().enumerate() {
        match records[index..].iter().position(|record| Arc::ptr_eq(&record.roster, &copy.roster)) {
            Some(offset) => records[index..=index + offset].rotate_right(1),
            None => records.insert(index, Record::waiting(copy.roster.clone(), events)),
        }
        let record = &mut records[index];
        for ((kind, number), &stored) in record.marks().zip(&copy.numbers) {
            // A save may have been edited.
            let most = match kind {
                MarkKind::Cursor(event) if stored != PARKED => (event.end)(events),
                _ => stored,
            };
            number.store(stored.min(most), Relaxed);
        }
        record.time = copy.time;
        record.set_standing(Standing::Stored);
    }
    records.extract_if(copies.len().., |record| !record.has_owner()).for_each(drop);
    for record in &mut records[copies.len()..] {
        record.reset(events);
    }
    for record in records {
        record.is_lent = false;
        record.origin.is_newer_than_import = false;
        record.origin.repeats_another = false;
    }
}
