//! State that is derived from component values, and catches up with the change log when it is read.
//!
//! Reading takes only `&self`, and several threads may read at once. That is sound because the state changes only when
//! the log has new notes, and a note is made only by whoever may write the component, which rules out every reader.
#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Mutex, PoisonError};

use super::change_log::history::Written;
use super::change_log::log::{Aspect, Subscription};
use super::store::Storage;
use crate::component::info::ComponentInfo;
use crate::util::bit_set::BitSet;

pub(crate) struct Subscriber<T> {
    /// The id of the log that it subscribes to.
    log: u64,
    subscriptions: Vec<Subscription>,
    state: UnsafeCell<T>,
    /// The log's version as of the last [`read`](Self::read).
    version: AtomicU64,
    /// The same for [`update`](Self::update).
    updated: u64,
    /// The notes that are being worked through. Its lock is held whenever `state` is written through `&self`.
    written: Mutex<Written>,
}

// SAFETY: `state` is written through `&self` only in `read`, under the lock, and while no reference to it is in use.
unsafe impl<T: Send + Sync> Sync for Subscriber<T> {}

impl<T> Subscriber<T> {
    /// `state` reflects the values as they are now.
    pub(crate) fn new(storage: &mut Storage, components: &[&ComponentInfo], aspect: Aspect, state: T) -> Self {
        let subscriptions = components.iter().map(|info| storage.changes.subscribe(info.id(), aspect)).collect();
        let (state, written) = (UnsafeCell::new(state), Mutex::default());
        Self { log: storage.changes.id, subscriptions, state, version: 0.into(), updated: 0, written }
    }

    pub(crate) fn unsubscribe(self, storage: &mut Storage) {
        assert!(storage.changes.id == self.log);
        self.subscriptions.into_iter().for_each(|subscription| storage.changes.unsubscribe(subscription));
    }

    #[inline(always)]
    fn log_version(&self, storage: &Storage) -> u64 {
        self.subscriptions.iter().map(|&subscription| storage.changes.version(subscription)).sum()
    }

    fn fetch(subscriptions: &[Subscription], storage: &Storage, written: &mut Written) {
        for &subscription in subscriptions {
            storage.changes.read(subscription, storage.tables(), written, storage.note_limit());
        }
        written.tidy_ranges(storage.tables());
    }

    /// The state, after `catch_up` if anything has been noted since the last call. If that panics, the next reader is
    /// given the same notes again.
    #[inline]
    pub(crate) fn read<'a>(&'a self, storage: &'a Storage, catch_up: impl FnOnce(&mut T, &Written)) -> &'a T {
        assert!(storage.changes.id == self.log);
        let version = self.log_version(storage);
        if self.version.load(Acquire) != version {
            let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
            if self.version.load(Acquire) != version {
                Self::fetch(&self.subscriptions, storage, &mut written);
                // SAFETY: the version has moved, which takes `&mut Storage` or a write claim on the component. So no
                // earlier result is still in use, and the lock holds back other readers and `peek`.
                catch_up(unsafe { &mut *self.state.get() }, &written);
                written.clear();
                self.version.store(version, Release);
            }
        }
        // SAFETY: nothing writes the state until the version moves again, which rules out this reader.
        unsafe { &*self.state.get() }
    }

    /// Looks at the state as the last reader left it.
    #[inline]
    pub(crate) fn peek<R>(&self, look: impl FnOnce(&T) -> R) -> R {
        let _no_catching_up = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: `read` writes only under the lock, which is held until the reference is gone.
        look(unsafe { &*self.state.get() })
    }

    /// [`read`](Self::read) for the owner. The next reader still calls its own `catch_up`, with no notes.
    #[inline(always)]
    pub(crate) fn update(&mut self, storage: &Storage, catch_up: impl FnOnce(&mut T, &Written)) -> &mut T {
        let version = self.log_version(storage);
        if version != self.updated {
            std::hint::cold_path();
            let written = self.written.get_mut().unwrap_or_else(PoisonError::into_inner);
            Self::fetch(&self.subscriptions, storage, written);
            catch_up(self.state.get_mut(), written);
            written.clear();
            self.updated = version;
        }
        self.state.get_mut()
    }

    /// The state as it is, even if it is behind.
    #[inline(always)]
    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.state.get_mut()
    }

    /// The slots of the entities that the notes which it has yet to read may be about. Those stay unread.
    pub(crate) fn unread_slots(&self, storage: &Storage) -> BitSet {
        let mut written = Written::default();
        {
            let held_over = self.written.lock().unwrap_or_else(PoisonError::into_inner);
            (written.slots, written.ranges) = (held_over.slots.clone(), held_over.ranges.clone());
        }
        self.subscriptions.iter().for_each(|&subscription| storage.changes.peek(subscription, &mut written));
        written.tidy_ranges(storage.tables());
        let in_ranges = written.ranges.iter().flat_map(|(table, rows)| &storage.table(*table).entities()[rows.clone()]);
        let mut slots = BitSet::default();
        written.slots.iter().copied().chain(in_ranges.map(|entity| entity.slot())).for_each(|slot| slots.insert(slot));
        slots
    }

    /// Gives back the room for notes that it does not use.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.written.get_mut().unwrap_or_else(PoisonError::into_inner).shrink_to_fit();
    }

    /// For when the rows that the notes speak of are gone.
    pub(crate) fn forget_notes(&mut self) {
        self.written.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
    }
}
