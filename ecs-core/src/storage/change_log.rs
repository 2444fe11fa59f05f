//! Records what has been handed out mutably, for the state that is derived from component values.
//!
//! Only a type that has a subscriber has a log. One row is noted as a bit for its entity's slot. A
//! query's span is noted as a range, which becomes bits when it is read or before its rows move.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::table::Table;
use crate::component::info::ComponentId;
use crate::entity::id::Entity;
use crate::entity::location::TableId;
use crate::util::bit_set::BitSet;
use crate::util::grow::get_or_grow;

/// A reader's place in one component's log.
#[derive(Clone, Copy)]
pub(crate) struct Subscription {
    component: ComponentId,
    inbox: usize,
}

#[derive(Default)]
struct Log {
    /// Counts the notes, so that a reader can tell without the lock that there is no news.
    version: AtomicU64,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    /// Locator that no inbox has yet.
    recent: BitSet,
    ranges: Vec<(TableId, Range<usize>)>,
    /// What each subscriber has yet to take.
    inboxes: Vec<Option<BitSet>>,
}

impl Log {
    fn lock(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    fn notes_mut(&mut self) -> &mut Notes {
        self.notes.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Notes {
    /// Joins the ranges that overlap, so that a row is visited once however often it was noted.
    fn merge_ranges(&mut self) {
        self.ranges.sort_unstable_by_key(|(table, rows)| (table.index(), rows.start));
        self.ranges.dedup_by(|(table, rows), (earlier_table, earlier)| {
            let joins = table == earlier_table && rows.start <= earlier.end;
            earlier.end = if joins { earlier.end.max(rows.end) } else { earlier.end };
            joins
        });
    }

    fn expand_ranges(&mut self, tables: &[Table]) {
        self.merge_ranges();
        for (table, rows) in self.ranges.drain(..) {
            tables[table.index()].entities()[rows].iter().for_each(|entity| self.recent.insert(entity.slot()));
        }
    }
}

#[derive(Default)]
pub(crate) struct ChangeLog {
    /// By component.
    logs: Vec<Option<Box<Log>>>,
    has_news: AtomicBool,
    has_ranges: AtomicBool,
}

impl ChangeLog {
    pub(crate) fn subscribe(&mut self, component: ComponentId) -> Subscription {
        let inboxes = &mut get_or_grow(&mut self.logs, component.index()).get_or_insert_default().notes_mut().inboxes;
        let inbox = inboxes.iter().position(Option::is_none).unwrap_or(inboxes.len());
        *get_or_grow(inboxes, inbox) = Some(BitSet::default());
        Subscription { component, inbox }
    }

    pub(crate) fn unsubscribe(&mut self, subscription: Subscription) {
        let log = &mut self.logs[subscription.component.index()];
        log.take_if(|log| {
            let inboxes = &mut log.notes_mut().inboxes;
            inboxes[subscription.inbox] = None;
            inboxes.iter().all(Option::is_none)
        });
    }

    #[inline(always)]
    fn log(&self, component: ComponentId) -> Option<&Log> {
        self.logs.get(component.index())?.as_deref()
    }

    #[inline(always)]
    pub(crate) fn is_kept_for(&self, component: ComponentId) -> bool {
        self.log(component).is_some()
    }

    #[inline(always)]
    pub(crate) fn note_row(&mut self, component: ComponentId, entity: Entity) {
        if let Some(Some(log)) = self.logs.get_mut(component.index()) {
            *log.version.get_mut() += 1;
            log.notes_mut().recent.insert(entity.slot());
            *self.has_news.get_mut() = true;
        }
    }

    /// Whether anyone reads the component's log but its first subscriber.
    #[inline]
    pub(super) fn is_shared(&mut self, component: ComponentId) -> bool {
        self.logs
            .get_mut(component.index())
            .and_then(Option::as_mut)
            .is_some_and(|log| log.notes_mut().inboxes.len() > 1)
    }

    pub(super) fn note_rows(&self, component: ComponentId, id: TableId, table: &Table, rows: Range<usize>) {
        let Some(log) = self.log(component) else { return };
        let mut notes = log.lock();
        if let [entity] = table.entities()[rows.clone()] {
            notes.recent.insert(entity.slot());
        } else {
            // Before the list grows, so that it stays bounded in a world that never syncs.
            if notes.ranges.len() == notes.ranges.capacity() {
                notes.merge_ranges();
                let len = notes.ranges.len();
                notes.ranges.reserve(len);
            }
            notes.ranges.push((id, rows));
            self.has_ranges.store(true, Relaxed);
        }
        log.version.store(log.version.load(Relaxed) + 1, Relaxed);
        self.has_news.store(true, Relaxed);
    }

    /// For when the rows that they speak of are gone.
    pub(super) fn forget_notes(&mut self) {
        for notes in self.logs.iter_mut().flatten().map(|log| log.notes_mut()) {
            notes.ranges.clear();
            notes.inboxes.iter_mut().flatten().chain([&mut notes.recent]).for_each(BitSet::clear);
        }
    }

    /// Must come before any row changes its place.
    #[inline(always)]
    pub(super) fn before_rows_move(&mut self, tables: &[Table]) {
        if *self.has_ranges.get_mut() {
            self.expand_every_range(tables);
        }
    }

    #[cold]
    fn expand_every_range(&mut self, tables: &[Table]) {
        self.logs.iter_mut().flatten().for_each(|log| log.notes_mut().expand_ranges(tables));
        *self.has_ranges.get_mut() = false;
    }

    /// A number that moves whenever the subscriber's component is handed out mutably.
    #[inline]
    pub(crate) fn version(&self, subscription: Subscription) -> u64 {
        self.log(subscription.component).map_or(0, |log| log.version.load(Relaxed))
    }

    /// Adds to `slots` what was handed out since the subscriber last asked.
    pub(super) fn take(&self, subscription: Subscription, tables: &[Table], slots: &mut BitSet) {
        let Some(log) = self.log(subscription.component) else { return };
        let notes = &mut *log.lock();
        notes.expand_ranges(tables);
        let mut give = |from: &mut BitSet| {
            if slots.is_empty() {
                std::mem::swap(slots, from);
            } else {
                slots.add_all(from);
                from.clear();
            }
        };
        for (index, inbox) in notes.inboxes.iter_mut().enumerate() {
            match inbox {
                Some(own) if index == subscription.inbox => give(own),
                Some(other) => other.add_all(&notes.recent),
                None => {}
            }
        }
        give(&mut notes.recent);
    }

    /// Notes a write that no log holds, so that the next sync is not skipped.
    pub(crate) fn note_other(&self) {
        self.has_news.store(true, Relaxed);
    }

    /// Whether anything has been noted since `take_news`.
    #[inline(always)]
    pub(crate) fn has_news(&self) -> bool {
        self.has_news.load(Relaxed)
    }

    pub(crate) fn take_news(&mut self) -> bool {
        std::mem::take(self.has_news.get_mut())
    }
}
