//! The part of a save's header that says how far each schedule and function has got.
//!
//! Format 1 has only a list of clocks, and ticks by a system's name. Format 2 keeps those keys for what has been loaded
//! from format 1, until something claims it.

use std::sync::Arc;
use std::time::Duration;

use super::labels::{Labels, Paths};
use super::names::saved_event;
use super::sparse::sparse;
use crate::system::event::buffer::PARKED;
use crate::system::event::registration::EventRegistration;
use crate::system::progress::copy::RecordCopy;
use crate::system::progress::marks::MarkKind;
use crate::system::progress::roster::{OwnerKind, Roster, SystemName};
use crate::system::time::resource::Time;
use crate::world::transfer::Tick;

/// No world counts this far, and counting on from here cannot overflow.
pub(super) const LAST_TICK: Tick = Tick::MAX / 2;

sparse! {
    Clock {
        frame: u64,
        elapsed: Duration,
        delta: Duration,
    }

    SavedSchedule {
        name: Option<String>,
        clock: Clock,
        pub(super) systems: Vec<SavedSystem>,
    }

    /// A system of a schedule, or a function outside any.
    SavedSystem {
        name: String,
        module: String,
        /// For a `Startup` system, whether it has run.
        started: bool,
        /// When it last asked what has changed, and then when each of its conditions did.
        pub(super) last_runs: Vec<Tick>,
        /// For each of its readers, the event type, and how many of those in the save it has read. `None` is one that
        /// waits for nothing.
        pub(super) cursors: Vec<(String, Option<u64>)>,
    }
}

impl Clock {
    pub(super) fn of(time: Time) -> Self {
        Self { frame: time.frame(), elapsed: time.elapsed(), delta: time.delta() }
    }

    pub(super) fn time(&self) -> Time {
        Time::of_frame(self.frame.min(LAST_TICK), self.elapsed, self.delta)
    }
}

impl SavedSchedule {
    pub(super) fn of(record: &RecordCopy, events: &Labels<EventRegistration>) -> Self {
        let name = record.roster.name().map(str::to_owned);
        Self { name, clock: Clock::of(record.time), systems: SavedSystem::each_of(record, events) }
    }
}

impl SavedSystem {
    pub(super) fn each_of(record: &RecordCopy, events: &Labels<EventRegistration>) -> Vec<Self> {
        let unmarked = |system: &SystemName| Self {
            name: system.name.to_string(),
            module: system.module.to_string(),
            ..Self::default()
        };
        let mut systems: Vec<_> = record.roster.systems.iter().map(unmarked).collect();
        for (&(system, kind), &number) in record.roster.marks.iter().zip(&record.numbers) {
            let system = &mut systems[system];
            match kind {
                MarkKind::Started => system.started = number != 0,
                MarkKind::LastRun => system.last_runs.push(number),
                MarkKind::Cursor(event) => {
                    let label = event.registration().map(|registration| events.of(registration).to_owned());
                    system.cursors.extend(label.map(|label| (label, (number != PARKED).then_some(number))));
                }
            }
        }
        systems
    }
}

/// Makes records of what a save says.
pub(super) struct RecordReader<'a> {
    pub(super) event_paths: &'a Paths,
    /// The newest tick that a function can have.
    pub(super) latest: Tick,
}

impl RecordReader<'_> {
    /// Of several schedules that have one name, only the first counts.
    pub(super) fn schedules(&self, saved: &[SavedSchedule], format_1_clocks: &[Option<Clock>]) -> Vec<RecordCopy> {
        let mut names = foldhash::HashSet::default();
        let mut records = Vec::new();
        for schedule in saved.iter().filter(|schedule| schedule.name.as_ref().is_none_or(|name| names.insert(name))) {
            let kind = schedule.name.clone().map_or(OwnerKind::Unnamed, OwnerKind::Named);
            records.push(self.record(kind, schedule.clock.time(), &schedule.systems));
        }
        for (place, clock) in format_1_clocks.iter().enumerate() {
            records.extend(clock.as_ref().map(|clock| self.record(OwnerKind::Format1 { place }, clock.time(), &[])));
        }
        records
    }

    pub(super) fn function(&self, saved: &SavedSystem) -> RecordCopy {
        self.record(OwnerKind::Function, Time::default(), std::slice::from_ref(saved))
    }

    fn record(&self, kind: OwnerKind, time: Time, systems: &[SavedSystem]) -> RecordCopy {
        let (mut roster, mut numbers) = (Roster::empty(kind), Vec::new());
        for (index, system) in systems.iter().enumerate() {
            roster.systems.push(SystemName { name: system.name.clone().into(), module: system.module.clone().into() });
            let started = system.started.then_some((MarkKind::Started, 1));
            let last_runs = system.last_runs.iter().map(|&tick| (MarkKind::LastRun, tick.min(self.latest)));
            let cursors = system.cursors.iter().filter_map(|(label, position)| {
                Some((MarkKind::Cursor(saved_event(label, self.event_paths)?), position.unwrap_or(PARKED)))
            });
            for (kind, number) in started.into_iter().chain(last_runs).chain(cursors) {
                roster.marks.push((index, kind));
                numbers.push(number);
            }
        }
        RecordCopy { roster: Arc::new(roster), time, numbers }
    }
}
