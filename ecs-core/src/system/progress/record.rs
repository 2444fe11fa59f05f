//! The world's record of one owner, and the owner's handle to it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use super::marks::{MarkKind, SharedNumber};
use super::roster::Roster;
use crate::system::event::buffer::PARKED;
use crate::system::event::queue::{EventQueue, EventType};
use crate::system::time::resource::Time;

/// What an owner holds for as long as it lives.
pub(crate) struct Lease {
    cursors: Vec<SharedNumber>,
    /// Whether the record outlives the owner. If not, its readers stop waiting for events when this is dropped.
    is_kept: AtomicBool,
    /// Whether the schedule is in the middle of a frame.
    pub(crate) is_in_frame: AtomicBool,
}

impl Drop for Lease {
    fn drop(&mut self) {
        if !*self.is_kept.get_mut() {
            self.cursors.iter().for_each(|cursor| cursor.store(PARKED, Relaxed));
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// Its owner has not run since it was made, or since an import that had nothing for it. It may claim another record.
    Blank,
    /// It is its owner's for good.
    Running,
    /// It has come from a snapshot, a save or a schedule that has been replaced, and may be claimed.
    Stored,
}

/// Where an owner's event readers start, when it has no progress yet.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ReadersStart {
    /// At the events that are sent from now on.
    #[default]
    Now,
    /// When it first runs, at the events sent since the last `update`. This is for a function whose state is made by its
    /// first call, so that it makes no difference whether that state exists already.
    AtFirstRun,
}

/// How an owner came to be built, for choosing among stored records that its roster does not decide between.
#[derive(Default)]
pub(super) struct Origin {
    pub(super) is_newer_than_import: bool,
    /// Whether a schedule of the same systems had run since the last import, as when this one starts a new game.
    pub(super) repeats_another: bool,
    /// The place that its clock would have in a save of format 1.
    pub(super) place: usize,
    /// For each of its `LastRun` marks, the mark's index and the place that its tick would have there.
    pub(super) tick_places: Vec<(usize, usize)>,
}

pub(super) struct Record {
    pub(super) roster: Arc<Roster>,
    /// One for each of the roster's marks.
    pub(super) numbers: Vec<SharedNumber>,
    pub(super) time: Time,
    pub(super) lease: Weak<Lease>,
    standing: Standing,
    pub(super) readers_start: ReadersStart,
    pub(super) origin: Origin,
    /// Whether a schedule that is nothing like it has copied its clock, for want of any other.
    pub(super) is_lent: bool,
}

impl Record {
    fn new(roster: Arc<Roster>, numbers: Vec<SharedNumber>, standing: Standing) -> Self {
        Self {
            roster,
            numbers,
            time: Time::default(),
            lease: Weak::new(),
            standing,
            readers_start: ReadersStart::Now,
            origin: Origin::default(),
            is_lent: false,
        }
    }

    /// The blank record of a new owner, and that owner's lease.
    pub(super) fn leased(roster: Roster, numbers: Vec<SharedNumber>, origin: Origin) -> (Self, Arc<Lease>) {
        let mut record = Self::new(Arc::new(roster), numbers, Standing::Blank);
        let cursors = record.cursors().map(|(_, cursor)| cursor.clone()).collect();
        let lease = Arc::new(Lease { cursors, is_kept: record.is_kept().into(), is_in_frame: false.into() });
        record.lease = Arc::downgrade(&lease);
        record.origin = origin;
        (record, lease)
    }

    /// A stored record with no owner.
    pub(super) fn waiting(roster: Arc<Roster>, events: &mut EventQueue) -> Self {
        let number = |&(_, kind): &(usize, MarkKind)| match kind {
            MarkKind::Cursor(event) => (event.add_reader)(events),
            MarkKind::Started | MarkKind::LastRun => SharedNumber::default(),
        };
        let numbers = roster.marks.iter().map(number).collect();
        Self::new(roster, numbers, Standing::Stored)
    }

    pub(super) fn marks(&self) -> impl Iterator<Item = (MarkKind, &SharedNumber)> {
        self.roster.marks.iter().map(|&(_, kind)| kind).zip(&self.numbers)
    }

    pub(super) fn cursors(&self) -> impl Iterator<Item = (&'static EventType, &SharedNumber)> {
        self.marks()
            .filter_map(|(kind, number)| if let MarkKind::Cursor(event) = kind { Some((event, number)) } else { None })
    }

    pub(super) fn has_owner(&self) -> bool {
        self.lease.strong_count() > 0
    }

    /// Whether it lasts without an owner.
    fn is_kept(&self) -> bool {
        self.standing == Standing::Stored || self.roster.name().is_some()
    }

    /// Whether it means nothing any more, and only waits to be removed.
    pub(super) fn is_gone(&self) -> bool {
        !self.has_owner() && !self.is_kept()
    }

    #[inline]
    pub(super) fn standing(&self) -> Standing {
        self.standing
    }

    pub(super) fn set_standing(&mut self, standing: Standing) {
        self.standing = standing;
        if let Some(lease) = self.lease.upgrade() {
            lease.is_kept.store(self.is_kept(), Relaxed);
        }
    }

    /// Makes it blank, like that of an owner which is built now.
    pub(super) fn reset(&mut self, events: &mut EventQueue) {
        for (kind, number) in self.marks() {
            let start = match (kind, self.readers_start) {
                (MarkKind::Cursor(event), ReadersStart::Now) => (event.end)(events),
                (MarkKind::Cursor(_), ReadersStart::AtFirstRun) => PARKED,
                (MarkKind::Started | MarkKind::LastRun, _) => 0,
            };
            number.store(start, Relaxed);
        }
        self.time = Time::default();
        self.set_standing(Standing::Blank);
    }

    /// Takes the clock of `source`, and each mark that the two have in common.
    pub(super) fn copy_progress(&mut self, source: &Self) {
        self.time = source.time;
        for (number, pair) in self.numbers.iter().zip(self.roster.pair_marks(&source.roster)) {
            if let Some(pair) = pair {
                number.store(source.numbers[pair].load(Relaxed), Relaxed);
            }
        }
    }
}

impl Drop for Record {
    /// A replaced schedule may still share the cursors, and must not keep events alive.
    fn drop(&mut self) {
        self.cursors().for_each(|(_, cursor)| cursor.store(PARKED, Relaxed));
    }
}
