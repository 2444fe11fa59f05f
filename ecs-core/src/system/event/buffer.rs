//! The events of one type, in the order sent, numbered from the first that ever was.
//!
//! An event is *waiting* until it is delivered to the observers, and is then kept until every reader has passed it.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::definition::Event;
use crate::component::link_fields::LinkFields;
use crate::component::resource::{Resource, ResourceInfo};
use crate::component::type_set::key::Key;
use crate::util::erased::{ErasedSlice, ErasedVec};
use crate::util::panics::Panics;

/// The number of the next event that a reader will see. The reader is gone once it drops its share.
pub(crate) type ReaderPosition = Arc<AtomicU64>;

/// The position of a reader that waits for nothing. If it runs, it starts at the events sent since the last `update`.
pub(crate) const PARKED: u64 = u64::MAX;

/// It counts as a resource, so that readers and writers are scheduled like those of one.
pub struct Events<E> {
    delivered: VecDeque<E>,
    /// The number of the first of those.
    first_delivered: u64,
    /// While an event is out being delivered, there is a gap before these, at which readers stop.
    waiting: VecDeque<E>,
    first_waiting: u64,
    /// The number of the first event that has no place yet in the order of delivery.
    pub(super) first_unordered: u64,
    readers: Vec<ReaderPosition>,
}

impl<E> Default for Events<E> {
    fn default() -> Self {
        Self {
            delivered: VecDeque::new(),
            first_delivered: 0,
            waiting: VecDeque::new(),
            first_waiting: 0,
            first_unordered: 0,
            readers: Vec::new(),
        }
    }
}

impl<E> LinkFields<ResourceInfo> for Events<E> {}

impl<E: Event> Resource for Events<E> {
    // Another hash than that of the event, which may be a resource itself.
    const TYPE_KEY: Key = Key { hash: !E::TYPE_KEY.hash, ..E::TYPE_KEY };
}

/// The elements of `events`, whose first has the number `first`, from number `from` on.
fn slices_from<E>(events: &VecDeque<E>, first: u64, from: u64) -> [&[E]; 2] {
    let skipped = from.saturating_sub(first).min(events.len() as u64) as usize;
    let (front, back) = events.as_slices();
    [&front[skipped.min(front.len())..], &back[skipped.saturating_sub(front.len())..]]
}

impl<E> Events<E> {
    /// The number that the next event will get.
    #[inline]
    pub(crate) fn end(&self) -> u64 {
        self.first_waiting + self.waiting.len() as u64
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, event: E) {
        self.waiting.push_back(event);
    }

    /// The events from number `from` on, less one that is out being delivered.
    fn all_from(&self, from: u64) -> [&[E]; 4] {
        let [a, b] = slices_from(&self.delivered, self.first_delivered, from);
        let [c, d] = slices_from(&self.waiting, self.first_waiting, from);
        [a, b, c, d]
    }

    /// The events that a reader at `position` can read now.
    #[inline]
    pub(crate) fn readable_from(&self, position: u64) -> [&[E]; 4] {
        let has_gap = self.first_delivered + (self.delivered.len() as u64) < self.first_waiting;
        let [a, b, c, d] = self.all_from(position);
        if has_gap && position < self.first_waiting { [a, b, &[], &[]] } else { [a, b, c, d] }
    }

    /// A reader of the events that are sent from now on.
    pub(super) fn add_reader(&mut self) -> ReaderPosition {
        self.readers.retain(|reader| Arc::strong_count(reader) > 1);
        let reader = ReaderPosition::new(self.end().into());
        self.readers.push(reader.clone());
        reader
    }

    /// Starts a reader that is about to run, if it is parked.
    #[inline]
    pub(crate) fn unpark(&self, position: &AtomicU64) {
        if position.load(Relaxed) == PARKED {
            position.store(self.first_waiting, Relaxed);
        }
    }

    /// The number of the oldest event that an observer or a reader has yet to get.
    fn oldest_wanted(&self) -> u64 {
        let readers = self.readers.iter().filter(|reader| Arc::strong_count(reader) > 1);
        readers.map(|reader| reader.load(Relaxed)).fold(self.first_waiting, u64::min)
    }

    /// Counts the next `count` events as delivered, for when nobody observes them.
    pub(super) fn skip_delivery(&mut self, count: usize) {
        let count = count.min(self.waiting.len());
        if count == self.waiting.len() && self.delivered.is_empty() {
            std::mem::swap(&mut self.delivered, &mut self.waiting);
        } else {
            self.delivered.extend(self.waiting.drain(..count));
        }
        self.first_waiting += count as u64;
    }

    /// Takes out the next event to deliver. [`Self::end_delivery`] follows.
    pub(super) fn begin_delivery(&mut self) -> Option<E> {
        self.waiting.pop_front().inspect(|_| self.first_waiting += 1)
    }

    pub(super) fn end_delivery(&mut self, event: E) {
        self.delivered.push_back(event);
    }

    /// Takes out the events that nobody waits for. It gives those that need dropping, which is user code.
    pub(super) fn take_unwanted(&mut self) -> Vec<E> {
        let count = self.oldest_wanted().saturating_sub(self.first_delivered).min(self.delivered.len() as u64);
        self.first_delivered += count;
        let unwanted = self.delivered.drain(..count as usize);
        if std::mem::needs_drop::<E>() { unwanted.collect() } else { Vec::new() }
    }
}

/// The events of one type that somebody still waits for. A snapshot or a save numbers them from 0: those are *positions*.
pub(crate) struct WantedEvents<'a> {
    pub(crate) slices: [ErasedSlice<'a>; 4],
    delivered: Range<u64>,
    waiting: Range<u64>,
    first_unordered: u64,
}

impl<'a> WantedEvents<'a> {
    /// Each of them alone, in order.
    #[cfg(feature = "serde")]
    pub(crate) fn each(&self) -> impl Iterator<Item = ErasedSlice<'a>> + use<'a> {
        self.slices.into_iter().flat_map(|slice| (0..slice.len()).map(move |row| slice.row(row)))
    }

    /// How many of them come before the event with this number.
    pub(crate) fn position(&self, number: u64) -> u64 {
        let before = |numbers: &Range<u64>| number.clamp(numbers.start, numbers.end) - numbers.start;
        before(&self.delivered) + before(&self.waiting)
    }

    pub(crate) fn len(&self) -> u64 {
        self.position(u64::MAX)
    }

    /// The position of the first that observers have yet to get.
    pub(crate) fn first_waiting(&self) -> u64 {
        self.position(self.waiting.start)
    }

    /// The position of the first that has no place yet in the order of delivery.
    pub(crate) fn first_unordered(&self) -> u64 {
        self.position(self.first_unordered)
    }
}

/// Events of one type outside any world, with the positions of [`WantedEvents`].
#[derive(Default)]
pub(crate) struct StoredEvents {
    pub(crate) events: ErasedVec,
    pub(crate) first_waiting: u64,
    pub(crate) first_unordered: u64,
}

impl<E: Event> Events<E> {
    /// Of a transient type, there are none.
    pub(super) fn wanted(&self) -> WantedEvents<'_> {
        let from = if E::TRANSIENT_EVENT { self.end() } else { self.oldest_wanted() };
        let from_on = |first: u64, len: usize| from.clamp(first, first + len as u64)..first + len as u64;
        WantedEvents {
            slices: self.all_from(from).map(ErasedSlice::of),
            delivered: from_on(self.first_delivered, self.delivered.len()),
            waiting: from_on(self.first_waiting, self.waiting.len()),
            first_unordered: self.first_unordered,
        }
    }

    /// Takes the stored events in place of its own, so that their positions become their numbers. The caller goes on to
    /// set every reader.
    pub(super) fn import(&mut self, stored: &mut StoredEvents, panics: &mut Panics) {
        for old in self.delivered.drain(..).chain(self.waiting.drain(..)) {
            panics.catch(|| drop(old));
        }
        if stored.events.slice().len() > 0 {
            let mut events = stored.events.typed::<E>().drain(..);
            self.delivered.extend(events.by_ref().take(stored.first_waiting as usize));
            self.waiting.extend(events);
        }
        self.first_delivered = 0;
        self.first_waiting = stored.first_waiting;
        self.first_unordered = stored.first_unordered;
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.delivered.shrink_to_fit();
        self.waiting.shrink_to_fit();
    }
}
