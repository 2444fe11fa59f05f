//! Chooses the stored record that a blank schedule goes on from.
//!
//! The first of these rules that finds one decides:
//!
//! 1. A named schedule takes the record of its name.
//! 2. A schedule takes the unnamed record that its systems fit best. So one that has gained a system or a name goes on.
//! 3. It takes the clock that has its place in a save of format 1.
//! 4. It takes a record by order of building.
//!
//! The choice does not depend on which schedule runs first, unless there are more schedules than records.

use super::record::{Record, Standing};
use super::roster::OwnerKind;

#[derive(Clone, Copy)]
pub(super) struct Claim {
    /// The index of the stored record.
    pub(super) source: usize,
    /// Whether it was chosen only for want of a better. It then stays, in case its true owner is built later.
    pub(super) is_guess: bool,
}

/// The claim of the blank schedule at index `own`.
pub(super) fn find_claim(records: &[Record], own: usize) -> Option<Claim> {
    let sure = |source| Claim { source, is_guess: false };
    if let Some(source) = namesake_of(records, own) {
        return Some(sure(source));
    }
    let stored: Vec<_> = (0..records.len()).filter(|&index| is_on_offer(&records[index], &records[own])).collect();
    if stored.is_empty() {
        return None;
    }
    let is_rival = |&index: &usize| {
        let record = &records[index];
        index != own
            && record.standing() == Standing::Blank
            && record.has_owner()
            && namesake_of(records, index).is_none()
    };
    let choice = Choice { records, own, stored, rivals: (0..records.len()).filter(is_rival).collect() };
    choice.by_systems().or_else(|| choice.by_place()).map(sure).or_else(|| choice.by_order())
}

/// The other record of the schedule's name.
pub(super) fn namesake_of(records: &[Record], own: usize) -> Option<usize> {
    let name = records[own].roster.name()?;
    (0..records.len()).find(|&index| index != own && records[index].roster.name() == Some(name))
}

fn is_on_offer(record: &Record, claimant: &Record) -> bool {
    // A snapshot knows whose a record is. Only a schedule that has since been built in that one's place may take it.
    let is_replacement = || claimant.origin.is_newer_than_import && claimant.roster.is_twin_of(&record.roster);
    record.standing() == Standing::Stored && record.roster.name().is_none() && (!record.has_owner() || is_replacement())
}

/// All are indices of `records`, which are in the order of building.
struct Choice<'a> {
    records: &'a [Record],
    own: usize,
    /// The records that are on offer.
    stored: Vec<usize>,
    /// The other schedules that have yet to claim one.
    rivals: Vec<usize>,
}

impl Choice<'_> {
    fn are_twins(&self, a: usize, b: usize) -> bool {
        self.records[a].roster.is_twin_of(&self.records[b].roster)
    }

    fn by_systems(&self) -> Option<usize> {
        let is_a_rivals = |stored| {
            !self.are_twins(self.own, stored) && self.rivals.iter().any(|&rival| self.are_twins(rival, stored))
        };
        let likeness = |&stored: &usize| self.records[self.own].roster.likeness(&self.records[stored].roster);
        let mut best: Vec<_> = self.stored.iter().copied().filter(|&stored| !is_a_rivals(stored)).collect();
        let greatest = best.iter().filter_map(likeness).max()?;
        best.retain(|stored| likeness(stored) == Some(greatest));

        let twins: Vec<_> = self.rivals.iter().filter(|&&rival| self.are_twins(rival, self.own)).collect();
        let has_run = |&stored: &usize| self.records[stored].time.frame() > 0;
        // With records to spare, those that never ran are of schedules that were built and then set aside.
        if best.len() > twins.len() + 1 && best.iter().any(has_run) {
            best.retain(has_run);
        }
        let rank = twins.iter().filter(|&&&twin| twin < self.own).count();
        best.get(rank).or(best.last()).copied()
    }

    fn has_place_of(&self, schedule: usize, stored: usize) -> bool {
        self.records[stored].roster.kind == OwnerKind::Format1 { place: self.records[schedule].origin.place }
    }

    fn by_place(&self) -> Option<usize> {
        let is_in_use = |stored: usize| self.records[stored].is_lent && self.records[self.own].origin.repeats_another;
        self.stored.iter().copied().find(|&stored| self.has_place_of(self.own, stored) && !is_in_use(stored))
    }

    /// Whether an earlier rule gives the record to the schedule.
    fn suits(&self, schedule: usize, stored: usize) -> bool {
        self.has_place_of(schedule, stored)
            || self.records[schedule].roster.likeness(&self.records[stored].roster).is_some()
    }

    fn by_order(&self) -> Option<Claim> {
        let own = &self.records[self.own];
        if own.origin.repeats_another {
            return None;
        }
        // A rival that it was built to replace has no claim against it.
        let is_replaced =
            |rival| own.origin.is_newer_than_import && rival < self.own && self.are_twins(rival, self.own);
        let is_free = |&stored: &usize| {
            let record = &self.records[stored];
            let may_be_its_own = own.roster.name().is_none() || matches!(record.roster.kind, OwnerKind::Format1 { .. });
            let is_taken = self.rivals.iter().any(|&rival| self.suits(rival, stored) && !is_replaced(rival));
            may_be_its_own && !record.is_lent && !is_taken
        };
        let has_nothing_better = |&&rival: &&usize| {
            self.records[rival].roster.name().is_none() && !self.stored.iter().any(|&stored| self.suits(rival, stored))
        };
        let rank = self.rivals.iter().filter(|&&rival| rival < self.own).filter(has_nothing_better).count();
        let source = self.stored.iter().copied().filter(is_free).nth(rank)?;
        let roster = &self.records[source].roster;
        let is_guess = match roster.kind {
            OwnerKind::Format1 { place } => place > own.origin.place,
            _ => !roster.systems.is_empty(),
        };
        Some(Claim { source, is_guess })
    }
}
