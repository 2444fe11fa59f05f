//! All of a world's records, and the moments at which an owner claims one.
//!
//! A function claims its record as soon as both exist. A schedule waits for its next frame, since by then the program
//! has built the schedules that it is going to use, and dropped those that they replace.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::time::Duration;

use super::claim::{Claim, find_claim, namesake_of};
use super::format_1::{Format1Ticks, free_clock_place, free_tick_places};
use super::marks::{Mark, MarkKind, SharedNumber};
use super::record::{Lease, Origin, ReadersStart, Record, Standing};
use super::roster::{OwnerKind, Roster, SystemName};
use crate::system::event::buffer::PARKED;
use crate::system::event::queue::EventQueue;
use crate::system::time::resource::Time;
use crate::world::state::World;

/// A reader whose owner may never come must not keep events for ever. It is parked once it is this far behind.
const MAX_UNCLAIMED_EVENTS: u64 = 1 << 20;

#[derive(Default)]
pub(crate) struct Records {
    /// In the order of building. A schedule that claims a record takes its place.
    pub(super) schedules: Vec<Record>,
    /// Only those that have marks.
    pub(super) functions: Vec<Record>,
    pub(super) format_1_ticks: Format1Ticks,
}

fn roster_of<'a>(
    kind: OwnerKind,
    systems: impl IntoIterator<Item = (SystemName, &'a [Mark])>,
) -> (Roster, Vec<SharedNumber>) {
    let (mut roster, mut numbers) = (Roster::empty(kind), Vec::new());
    for (name, marks) in systems {
        roster.marks.extend(marks.iter().map(|mark| (roster.systems.len(), mark.kind)));
        numbers.extend(marks.iter().map(|mark| mark.number.clone()));
        roster.systems.push(name);
    }
    (roster, numbers)
}

impl World {
    /// Lends the records together with the events that their cursors count.
    pub(super) fn with_records<R>(&mut self, work: impl FnOnce(&mut Records, &mut EventQueue) -> R) -> R {
        let mut records = std::mem::take(self.attachment_mut::<Records>());
        let result = work(&mut records, self.attachment_mut());
        *self.attachment_mut() = records;
        result
    }

    /// Forgets what the world keeps for the schedule of this [`name`](crate::ScheduleBuilder::name), as for a new game:
    /// its clock is at zero, its `Startup` runs again, and its readers skip the events so far. Tells whether the world
    /// had a schedule of that name.
    ///
    /// That holds for a schedule that exists, and for one that is built later.
    pub fn forget_schedule(&mut self, name: &str) -> bool {
        self.with_records(|records, events| records.forget(name, events))
    }

    /// Adds the record of a new schedule. One that had its name loses its own.
    pub(crate) fn record_schedule<'a>(
        &mut self,
        name: Option<String>,
        systems: impl IntoIterator<Item = (SystemName, &'a [Mark])>,
    ) -> Arc<Lease> {
        let (roster, numbers) = roster_of(name.map_or(OwnerKind::Unnamed, OwnerKind::Named), systems);
        self.attachment_mut::<Records>().add_schedule(roster, numbers)
    }

    /// Adds the record of a new function outside any schedule, if it has marks.
    pub(crate) fn record_function(
        &mut self,
        name: SystemName,
        marks: &[Mark],
        start: ReadersStart,
    ) -> Option<Arc<Lease>> {
        if marks.is_empty() {
            return None;
        }
        let (roster, numbers) = roster_of(OwnerKind::Function, [(name, marks)]);
        Some(self.with_records(|records, events| {
            records.functions.retain(|record| !record.is_gone());
            let origin = records.origin_of(&roster);
            let (mut record, lease) = Record::leased(roster, numbers, origin);
            record.readers_start = start;
            record.reset(events);
            records.functions.push(record);
            records.claim_for_function(records.functions.len() - 1);
            lease
        }))
    }

    /// A schedule's clock. `None` if another schedule has taken its name, or it is of another world.
    pub(crate) fn clock_of(&self, lease: &Arc<Lease>) -> Option<Time> {
        let records = self.attachment::<Records>()?;
        Some(records.schedules[records.index_of(lease)?].time)
    }

    /// Moves a schedule's clock on by one frame, and gives the time before and after. `None` if another schedule has
    /// taken its name.
    #[inline]
    pub(crate) fn advance_clock(&mut self, lease: &Arc<Lease>, delta: Duration) -> Option<(Time, Time)> {
        let records = self.attachment_mut::<Records>();
        let index = records.index_of(lease)?;
        let record = &mut records.schedules[index];
        if record.standing() == Standing::Running {
            let before = record.time;
            record.time = before.advanced(delta);
            return Some((before, record.time));
        }
        self.with_records(|records, events| records.start_schedule(index, events));
        self.advance_clock(lease, delta)
    }

    /// Parks the readers that have no owner and are too far behind.
    #[inline]
    pub(crate) fn give_up_unclaimed_events(&mut self) {
        let is_unclaimed = |record: &&Record| !record.has_owner() && !record.is_gone() && !record.numbers.is_empty();
        if !self.attachment().is_some_and(|records: &Records| records.all().any(|record| is_unclaimed(&record))) {
            return;
        }
        self.with_records(|records, events| {
            for (event, cursor) in records.all().filter(is_unclaimed).flat_map(Record::cursors) {
                if (event.end)(events).saturating_sub(cursor.load(Relaxed)) > MAX_UNCLAIMED_EVENTS {
                    cursor.store(PARKED, Relaxed);
                }
            }
        });
    }
}

impl Records {
    fn all(&self) -> impl Iterator<Item = &Record> {
        self.schedules.iter().chain(&self.functions)
    }

    #[inline]
    fn index_of(&self, lease: &Arc<Lease>) -> Option<usize> {
        self.schedules.iter().position(|record| record.lease.as_ptr() == Arc::as_ptr(lease))
    }

    fn origin_of(&self, roster: &Roster) -> Origin {
        Origin {
            is_newer_than_import: true,
            repeats_another: false,
            place: free_clock_place(&self.schedules),
            tick_places: free_tick_places(roster, self.all()),
        }
    }

    fn add_schedule(&mut self, roster: Roster, numbers: Vec<SharedNumber>) -> Arc<Lease> {
        let is_repeated = |record: &Record| record.standing() == Standing::Running && record.roster.is_twin_of(&roster);
        let repeats_another = self.schedules.iter().any(is_repeated);
        self.schedules.retain(|record| !record.is_gone());
        if let Some(name) = roster.name() {
            self.release_name(name);
        }
        let origin = Origin { repeats_another, ..self.origin_of(&roster) };
        let (record, lease) = Record::leased(roster, numbers, origin);
        self.schedules.push(record);
        lease
    }

    /// Leaves at most one record of this name, which has no owner.
    fn release_name(&mut self, name: &str) {
        let is_blank_of_name =
            |record: &Record| record.roster.name() == Some(name) && record.standing() == Standing::Blank;
        // One that never ran passes on what it would have claimed, or else the events since it was built.
        if let Some(blank) = self.schedules.iter().position(is_blank_of_name)
            && find_claim(&self.schedules, blank).is_some()
        {
            self.schedules.remove(blank);
        }
        for record in self.schedules.iter_mut().filter(|record| record.roster.name() == Some(name)) {
            record.set_standing(Standing::Stored);
            record.lease = Weak::new();
        }
    }

    fn forget(&mut self, name: &str, events: &mut EventQueue) -> bool {
        let is_of_name = |record: &Record| record.roster.name() == Some(name);
        let is_placeholder =
            |record: &Record| !record.has_owner() && record.roster.systems.is_empty() && record.time.frame() == 0;
        let was_known = self.schedules.iter().any(|record| is_of_name(record) && !is_placeholder(record));
        self.schedules.retain(|record| !is_of_name(record) || record.has_owner());
        let is_on_offer = |record: &Record| record.standing() == Standing::Stored && record.roster.name().is_none();
        if let Some(record) = self.schedules.iter_mut().find(|record| is_of_name(record)) {
            record.reset(events);
            record.set_standing(Standing::Running);
        } else if self.schedules.iter().any(is_on_offer) {
            // Without this placeholder, the next schedule of this name might claim one of those.
            self.schedules.push(Record::waiting(Arc::new(Roster::empty(OwnerKind::Named(name.to_owned()))), events));
        }
        was_known
    }

    /// Comes before a schedule's first frame, and before its first after an import.
    #[cold]
    fn start_schedule(&mut self, own: usize, events: &mut EventQueue) {
        let is_blank = self.schedules[own].standing() == Standing::Blank;
        match is_blank.then(|| find_claim(&self.schedules, own)).flatten() {
            Some(claim) => self.take_over(own, claim, events),
            None => self.schedules[own].set_standing(Standing::Running),
        }
    }

    /// For after an import: a schedule that is in the middle of a frame cannot wait for its next. It makes no guess.
    pub(super) fn resume_frames(&mut self, events: &mut EventQueue) {
        let mut own = 0;
        while let Some(record) = self.schedules.get(own) {
            let is_in_frame = record.lease.upgrade().is_some_and(|lease| lease.is_in_frame.load(Relaxed));
            let has_own_record = || match record.standing() {
                Standing::Blank => find_claim(&self.schedules, own).is_some_and(|claim| !claim.is_guess),
                standing => standing == Standing::Stored,
            };
            if is_in_frame && has_own_record() {
                self.start_schedule(own, events);
                // That may have moved the records.
                own = 0;
            } else {
                own += 1;
            }
        }
    }

    fn take_over(&mut self, own: usize, Claim { source, is_guess }: Claim, events: &mut EventQueue) {
        let is_namesake = namesake_of(&self.schedules, own) == Some(source);
        let [record, stored] = self.schedules.get_disjoint_mut([own, source]).expect("none claims itself");
        record.copy_progress(stored);
        record.set_standing(Standing::Running);
        let is_format_1 = matches!(stored.roster.kind, OwnerKind::Format1 { .. });
        let has_run = record.time.frame() > 0;
        if is_namesake {
            remember_started_systems(record, stored);
        } else if record.roster.name().is_none() || is_format_1 {
            // Only a name makes `Startup` go by the system. Otherwise a renamed one would run again.
            for (_, started) in record.marks().filter(|(kind, _)| *kind == MarkKind::Started) {
                started.store(has_run.into(), Relaxed);
            }
        }
        stored.is_lent = is_guess;
        if let OwnerKind::Format1 { place } = stored.roster.kind {
            self.format_1_ticks.give_to(record, place);
        }
        if !is_guess {
            self.schedules.swap(own, source);
            if self.schedules[own].has_owner() {
                self.schedules[own].reset(events);
            } else {
                self.schedules.remove(own);
            }
        }
    }

    /// Gives the blank function at index `own` the stored record of its name and module, if there is one. That record
    /// is removed.
    pub(super) fn claim_for_function(&mut self, own: usize) {
        let is_its_own = |record: &Record| {
            record.standing() == Standing::Stored && record.roster.systems == self.functions[own].roster.systems
        };
        let source = self.functions.iter().position(is_its_own);
        self.functions[own].set_standing(Standing::Running);
        let Some(source) = source else {
            let record = &self.functions[own];
            return self.format_1_ticks.give_to(record, record.origin.place);
        };
        let [record, stored] = self.functions.get_disjoint_mut([own, source]).expect("its own is not stored");
        record.copy_progress(stored);
        self.functions.remove(source);
    }
}

/// Adds to `record` the `Startup` systems of `earlier` that it lacks, so that they do not run again if they come back.
fn remember_started_systems(record: &mut Record, earlier: &Record) {
    let is_lacking = earlier.roster.pair_systems(&record.roster).into_iter().map(|pair| pair.is_none());
    let is_lacking: Vec<_> = is_lacking.collect();
    let Roster { kind, systems, marks } = &*record.roster;
    let mut roster = Roster { kind: kind.clone(), systems: systems.clone(), marks: marks.clone() };
    for (&(system, kind), started) in earlier.roster.marks.iter().zip(&earlier.numbers) {
        if kind == MarkKind::Started && is_lacking[system] && started.load(Relaxed) != 0 {
            roster.marks.push((roster.systems.len(), kind));
            roster.systems.push(earlier.roster.systems[system].clone());
            record.numbers.push(SharedNumber::new(1.into()));
        }
    }
    if roster.marks.len() > marks.len() {
        record.roster = Arc::new(roster);
    }
}
