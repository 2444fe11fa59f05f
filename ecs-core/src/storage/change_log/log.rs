//! The logs of one storage, by component.

use std::ops::Range;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::history::{History, Written};
use crate::component::info::ComponentId;
use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::storage::table::Table;
use crate::util::cpu::pack_flags;
use crate::util::grow::get_or_grow;
use crate::util::words::for_each_bit;

/// What a subscriber derives its state from. Some writes are known to concern only one of the two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aspect {
    /// Any part of the value, as a family's filter may read.
    Value,
    /// Its link fields.
    Links,
}

impl Aspect {
    pub(crate) const BOTH: &[Self] = &[Self::Value, Self::Links];
}

/// A subscriber's place in one component's log.
#[derive(Clone, Copy)]
pub(in crate::storage) struct Subscription {
    component: ComponentId,
    aspect: Aspect,
    number: usize,
}

/// Rows that were handed out as `Mut<T>`, which count only if they are written through.
struct FlaggedRows {
    table: TableId,
    first: usize,
    /// One for each row, in whole blocks of 64.
    flags: Vec<bool>,
}

#[derive(Default)]
struct Notes {
    /// By [`Aspect`].
    histories: [History; 2],
    flagged: Vec<FlaggedRows>,
    /// How many flags those have between them.
    flag_count: usize,
    /// Buffers of flags to use again, with none set.
    spare_flags: Vec<Vec<bool>>,
}

impl Notes {
    fn note_rows(&mut self, aspects: &[Aspect], id: TableId, table: &Table, rows: Range<usize>) {
        for &aspect in aspects {
            match table.entities()[rows.clone()] {
                [entity] => self.histories[aspect as usize].note_slot(entity.slot()),
                _ => self.histories[aspect as usize].note_range(id, rows.clone()),
            }
        }
    }

    /// Makes ordinary notes of the flags that have been set. No `Mut` may be left.
    fn collect_flags(&mut self, tables: &[Table]) {
        /// With fewer rows of a block written than this, looking each up is quicker than a loop over them all.
        const WORTH_A_RANGE: u32 = 8;

        while let Some(FlaggedRows { table, first, mut flags }) = self.flagged.pop() {
            for (block, flags) in flags.as_chunks_mut::<64>().0.iter_mut().enumerate() {
                let (word, start) = (pack_flags(flags), first + block * 64);
                if word == 0 {
                    continue;
                }
                flags.fill(false);
                let mut note = |rows| self.note_rows(Aspect::BOTH, table, &tables[table.index()], rows);
                if word.count_ones() >= WORTH_A_RANGE {
                    note(start + word.trailing_zeros() as usize..start + 64 - word.leading_zeros() as usize);
                } else {
                    for_each_bit(word, |bit| note(start + bit..start + bit + 1));
                }
            }
            self.spare_flags.push(flags);
        }
        self.flag_count = 0;
    }

    fn refers_to_rows(&self) -> bool {
        !self.flagged.is_empty() || self.histories.iter().any(History::has_ranges)
    }
}

#[derive(Default)]
struct Log {
    /// By [`Aspect`], a count of the notes, so that a reader can tell without the lock that nothing is new.
    versions: [AtomicU64; 2],
    notes: Mutex<Notes>,
}

impl Log {
    fn lock(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    fn notes_mut(&mut self) -> &mut Notes {
        self.notes.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// The caller holds the lock, so the two steps cannot be split.
    fn count_note(&self, aspects: &[Aspect]) {
        for &aspect in aspects {
            let version = &self.versions[aspect as usize];
            version.store(version.load(Relaxed) + 1, Relaxed);
        }
    }
}

pub(crate) struct ChangeLog {
    /// Tells one storage's log from another's.
    pub(in crate::storage) id: u64,
    /// By component.
    logs: Vec<Option<Box<Log>>>,
    needs_sync: AtomicBool,
    /// Whether a note may name rows, and not just entities.
    refers_to_rows: AtomicBool,
}

impl Default for ChangeLog {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self {
            id: NEXT.fetch_add(1, Relaxed),
            logs: Vec::new(),
            needs_sync: false.into(),
            refers_to_rows: false.into(),
        }
    }
}

impl ChangeLog {
    pub(in crate::storage) fn subscribe(&mut self, component: ComponentId, aspect: Aspect) -> Subscription {
        let notes = get_or_grow(&mut self.logs, component.index()).get_or_insert_default().notes_mut();
        Subscription { component, aspect, number: notes.histories[aspect as usize].subscribe() }
    }

    pub(in crate::storage) fn unsubscribe(&mut self, Subscription { component, aspect, number }: Subscription) {
        self.logs[component.index()].take_if(|log| {
            let histories = &mut log.notes_mut().histories;
            histories[aspect as usize].unsubscribe(number);
            !histories.iter().any(History::has_subscribers)
        });
    }

    pub(in crate::storage) fn shrink_to_fit(&mut self, tables: &[Table]) {
        for notes in self.logs.iter_mut().flatten().map(|log| log.notes_mut()) {
            notes.collect_flags(tables);
            notes.spare_flags = Vec::new();
            notes.histories.iter_mut().for_each(History::shrink_to_fit);
        }
    }

    #[inline(always)]
    fn log(&self, component: ComponentId) -> Option<&Log> {
        self.logs.get(component.index())?.as_deref()
    }

    #[inline(always)]
    fn log_mut(&mut self, component: ComponentId) -> Option<&mut Log> {
        self.logs.get_mut(component.index())?.as_deref_mut()
    }

    #[inline(always)]
    pub(crate) fn is_kept_for(&self, component: ComponentId) -> bool {
        self.log(component).is_some()
    }

    /// Whether a family's filter reads the component.
    #[inline]
    pub(crate) fn is_filtered_on(&mut self, component: ComponentId) -> bool {
        self.log_mut(component).is_some_and(|log| log.notes_mut().histories[Aspect::Value as usize].has_subscribers())
    }

    #[inline(always)]
    pub(crate) fn note_entity(&mut self, component: ComponentId, aspects: &[Aspect], entity: Entity) {
        let Some(Some(log)) = self.logs.get_mut(component.index()) else { return };
        for &aspect in aspects {
            let history = &mut log.notes_mut().histories[aspect as usize];
            if history.has_subscribers() {
                history.note_slot(entity.slot());
                *log.versions[aspect as usize].get_mut() += 1;
                *self.needs_sync.get_mut() = true;
            }
        }
    }

    pub(in crate::storage) fn note_rows(
        &self,
        component: ComponentId,
        aspects: &[Aspect],
        id: TableId,
        table: &Table,
        rows: Range<usize>,
    ) {
        let Some(log) = self.log(component) else { return };
        let mut notes = log.lock();
        if aspects.iter().any(|&aspect| notes.histories[aspect as usize].has_subscribers()) {
            if rows.len() > 1 {
                self.refers_to_rows.store(true, Relaxed);
            }
            notes.note_rows(aspects, id, table, rows);
            log.count_note(aspects);
            self.request_sync();
        }
    }

    /// Gives a flag for each of the rows, which the caller sets if it writes that row. They stay valid until a
    /// subscriber reads or a row moves. With `limit` flags out already, it notes all the rows and gives none.
    pub(in crate::storage) fn note_flagged_rows(
        &self,
        component: ComponentId,
        id: TableId,
        table: &Table,
        rows: Range<usize>,
        limit: usize,
    ) -> Option<NonNull<bool>> {
        let log = self.log(component)?;
        let mut notes = log.lock();
        log.count_note(Aspect::BOTH);
        self.refers_to_rows.store(true, Relaxed);
        self.request_sync();
        if rows.len() == 1 || notes.flag_count > limit {
            notes.note_rows(Aspect::BOTH, id, table, rows);
            return None;
        }
        let mut flags = notes.spare_flags.pop().unwrap_or_default();
        flags.resize(rows.len().next_multiple_of(64), false);
        notes.flag_count += flags.len();
        let start = NonNull::new(flags.as_mut_ptr());
        notes.flagged.push(FlaggedRows { table: id, first: rows.start, flags });
        start
    }

    /// Must come before the row at `at` is closed. A range cannot follow the two entities that then change places, so
    /// those are noted singly.
    #[inline(always)]
    pub(in crate::storage) fn before_closing(&mut self, tables: &[Table], at: Location) {
        if *self.refers_to_rows.get_mut() {
            self.note_moving_rows(tables, at);
        }
    }

    #[cold]
    fn note_moving_rows(&mut self, tables: &[Table], at: Location) {
        let table = &tables[at.table.index()];
        let moving = [table.entities()[at.row as usize], table.entities()[table.len() - 1]];
        for info in table.components() {
            let Some(log) = self.log_mut(info.id()) else { continue };
            let notes = log.notes_mut();
            notes.collect_flags(tables);
            // Whoever has yet to read the range is behind already, so the versions need not move.
            for history in notes.histories.iter_mut().filter(|history| history.has_ranges()) {
                moving.iter().for_each(|entity| history.note_slot(entity.slot()));
            }
        }
    }

    /// For when the rows that the notes speak of are gone.
    pub(in crate::storage) fn forget_notes(&mut self) {
        for notes in self.logs.iter_mut().flatten().map(|log| log.notes_mut()) {
            notes.flagged.clear();
            notes.flag_count = 0;
            notes.histories.iter_mut().for_each(History::clear);
        }
    }

    /// A number that moves with each note that the subscriber is to read.
    #[inline(always)]
    pub(in crate::storage) fn version(&self, Subscription { component, aspect, .. }: Subscription) -> u64 {
        self.log(component).map_or(0, |log| log.versions[aspect as usize].load(Relaxed))
    }

    /// Adds to `written` what has been noted since the subscriber last read. `limit` is for [`History::read`].
    pub(in crate::storage) fn read(
        &self,
        subscription: Subscription,
        tables: &[Table],
        written: &mut Written,
        limit: usize,
    ) {
        let Some(log) = self.log(subscription.component) else { return };
        let mut notes = log.lock();
        notes.collect_flags(tables);
        notes.histories[subscription.aspect as usize].read(subscription.number, written, limit);
    }

    /// [`read`](Self::read) that leaves the notes unread.
    pub(in crate::storage) fn peek(&self, subscription: Subscription, written: &mut Written) {
        let Some(log) = self.log(subscription.component) else { return };
        let notes = log.lock();
        notes.histories[subscription.aspect as usize].peek(subscription.number, written);
        for FlaggedRows { table, first, flags } in &notes.flagged {
            let rows = (*first..).zip(flags).filter(|(_, flag)| **flag);
            written.ranges.extend(rows.map(|(row, _)| (*table, row..row + 1)));
        }
    }

    /// Keeps the next sync from being skipped. Every note does this.
    #[inline]
    pub(crate) fn request_sync(&self) {
        self.needs_sync.store(true, Relaxed);
    }

    #[inline(always)]
    pub(crate) fn needs_sync(&self) -> bool {
        self.needs_sync.load(Relaxed)
    }

    /// Tells whether a sync has been requested since the last call.
    pub(crate) fn begin_sync(&mut self) -> bool {
        std::mem::take(self.needs_sync.get_mut())
    }

    /// Finds out whether rows can move freely again, now that every subscriber has read.
    pub(crate) fn end_sync(&mut self) {
        if *self.refers_to_rows.get_mut() {
            *self.refers_to_rows.get_mut() = self.logs.iter_mut().flatten().any(|log| log.notes_mut().refers_to_rows());
        }
    }
}
