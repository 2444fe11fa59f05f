//! How save format 1 knew an owner: by *places*, which followed the order of building.
//!
//! A new schedule took the first place in the list of clocks that no living schedule had. Each function that asks what has
//! changed did the same among the ticks of its name, a system's conditions before the system. Every owner is still given
//! such places, so that a program which is put together as before finds what it saved.

use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashSet;

use super::marks::MarkKind;
use super::record::Record;
use super::roster::Roster;
use crate::storage::metadata::Tick;

/// The ticks of a save of format 1, each with its system's name. One that has been taken is 0.
#[derive(Clone, Default)]
pub(crate) struct Format1Ticks(pub(crate) Vec<(String, Tick)>);

pub(super) fn free_clock_place(schedules: &[Record]) -> usize {
    let is_taken = |&place: &usize| schedules.iter().any(|record| record.has_owner() && record.origin.place == place);
    (0..).take_while(is_taken).count()
}

fn name_of_mark(roster: &Roster, mark: usize) -> &str {
    &roster.systems[roster.marks[mark].0].name
}

/// The `tick_places` of a new owner.
pub(super) fn free_tick_places<'a>(
    roster: &'a Roster,
    others: impl Iterator<Item = &'a Record>,
) -> Vec<(usize, usize)> {
    let mut marks: Vec<_> = (0..roster.marks.len()).filter(|&mark| roster.marks[mark].1 == MarkKind::LastRun).collect();
    for of_one_system in marks.chunk_by_mut(|&a, &b| roster.marks[a].0 == roster.marks[b].0) {
        of_one_system.rotate_left(1);
    }
    let mut taken = HashSet::default();
    for other in others.filter(|other| !marks.is_empty() && other.has_owner()) {
        taken.extend(other.origin.tick_places.iter().map(|&(mark, place)| (name_of_mark(&other.roster, mark), place)));
    }
    let take_place =
        |mark| (mark, (0..).take_while(|&place| !taken.insert((name_of_mark(roster, mark), place))).count());
    marks.into_iter().map(take_place).collect()
}

impl Format1Ticks {
    /// Gives an owner the ticks at its places. `clock_place` is that of the clock which it has claimed.
    pub(super) fn give_to(&mut self, record: &Record, clock_place: usize) {
        if self.0.is_empty() {
            return;
        }
        let Record { roster, origin, .. } = record;
        for &(mark, place) in &origin.tick_places {
            let name = name_of_mark(roster, mark);
            let mut ticks: Vec<_> = self.0.iter_mut().filter(|(its, _)| its == name).map(|(_, tick)| tick).collect();
            // Where its clock was at another place, the schedules in between were most likely earlier games like it.
            let per_schedule =
                origin.tick_places.iter().filter(|(other, _)| name_of_mark(roster, *other) == name).count();
            let shifted = (place + clock_place * per_schedule).checked_sub(origin.place * per_schedule);
            let place = shifted.filter(|&shifted| shifted < ticks.len()).unwrap_or(place);
            if let Some(tick) = ticks.get_mut(place) {
                record.numbers[mark].store(std::mem::take(*tick), Relaxed);
            }
        }
        if self.0.iter().all(|(_, tick)| *tick == 0) {
            self.0.clear();
        }
    }
}
