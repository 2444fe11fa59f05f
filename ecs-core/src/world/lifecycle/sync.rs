//! Reacting to plain writes, and applying what observers ask for, until nothing is left.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::base::panics::Panics;
use crate::identity::error::Error;
use crate::world::command::queue::Queue;
use crate::world::state::World;

/// A chain that multiplies would exhaust memory long before `max_cascade`, so a generation may have
/// at most this many times the commands of the first, or of [`LEAST_BREADTH`].
const MOST_GROWTH: usize = 64;
const LEAST_BREADTH: usize = 1 << 15;

/// The commands that observers have issued.
pub(crate) struct Cascade {
    pub(crate) queue: Queue,
    /// Set while a call further up the stack is applying them. It is shared, so that it can be
    /// cleared even if a command has swapped the world for another.
    draining: Arc<AtomicBool>,
    max_generations: usize,
    /// Whether a dead link has despawned its source since the last sync. That is a sync too.
    pub(super) owes_sync: bool,
}

impl Default for Cascade {
    fn default() -> Self {
        Self { queue: Queue::default(), draining: Arc::default(), max_generations: 100_000, owes_sync: false }
    }
}

impl World {
    /// Sets how many generations of observers may set each other off within one call, through
    /// commands or writes, before the chain is cut and reported. The default is 100,000. Despawns
    /// that follow links do not count.
    pub fn set_max_cascade(&mut self, generations: usize) {
        self.cascade.max_generations = generations;
    }

    /// Ends a public call: deals with the dead, applies observers' commands, and lets a panic go on.
    #[inline]
    pub(crate) fn finish(&mut self, mut panics: Panics) {
        if self.cascade.owes_sync || !self.graves.is_empty() || self.viewed.derived.resource_links.has_lost_a_target() {
            self.sync(&mut panics);
        }
        if !self.cascade.queue.is_empty() {
            self.drain(&mut panics);
        }
        panics.resume();
    }

    /// [`finish`](Self::finish) for a call that is a sync.
    #[inline]
    pub(crate) fn settle(&mut self, mut panics: Panics) {
        self.sync(&mut panics);
        self.finish(panics);
    }

    /// Brings links and families up to every write and death. Observers' commands stay queued.
    #[inline]
    pub(crate) fn sync(&mut self, panics: &mut Panics) {
        if !self.graves.is_empty() {
            self.reap(panics);
        }
        if self.viewed.storage.changes.has_news() {
            self.sync_writes(panics);
        }
        self.cascade.owes_sync = false;
    }

    fn sync_writes(&mut self, panics: &mut Panics) {
        for _ in 0..=self.cascade.max_generations {
            if !self.sync_once(panics) {
                return;
            }
        }
        if self.viewed.storage.changes.has_news() {
            self.report_cut(self.cascade.max_generations);
            // No link may be left dangling, so the last writes are dealt with unannounced.
            self.unobserved(|world| _ = world.sync_once(panics) && world.sync_once(panics));
        }
    }

    /// Reacts to what has been written so far, and tells whether there was any.
    fn sync_once(&mut self, panics: &mut Panics) -> bool {
        if !self.viewed.storage.changes.take_news() {
            return false;
        }
        self.watch_every_table();
        for index in 0..self.viewed.derived.linking.len() {
            let info = self.viewed.derived.linking[index];
            let Some(store) = self.viewed.derived.links.get_mut(info.id()) else { continue };
            // Listed first, so that what observers write to other sources meanwhile waits for the next round.
            for source in store.sources_with_news(&self.viewed.storage, panics) {
                if self.is_alive(source) {
                    self.sync_source(info, source, panics);
                }
            }
        }
        self.reap(panics);

        let (storage, derived) = (&mut self.viewed.storage, &mut self.viewed.derived);
        derived.resource_links.sync(&mut self.resources, storage, panics);
        // All the news is gathered before any is told, so that an observer's reading cannot add to it.
        let (mut news, observed) = (Vec::new(), !self.observers.is_empty());
        for index in 0..derived.families.order.len() {
            let id = derived.families.order[index];
            derived
                .families
                .get_mut(id)
                .sync(storage, panics, |entity, member| news.extend(observed.then_some((id, entity, member))));
        }
        self.announce_membership(news, panics);
        true
    }

    /// Applies observers' commands a generation at a time, unless a call further up is doing so.
    fn drain(&mut self, panics: &mut Panics) {
        if self.cascade.draining.swap(true, Relaxed) {
            return;
        }
        let (world, draining) = (self.id, self.cascade.draining.clone());
        let widest = self.cascade.queue.len().max(LEAST_BREADTH).saturating_mul(MOST_GROWTH);
        let (mut commands, mut generations) = (Queue::default(), 0);
        while self.id == world && !self.cascade.queue.is_empty() {
            std::mem::swap(&mut commands, &mut self.cascade.queue);
            if generations < self.cascade.max_generations && commands.len() <= widest {
                commands.apply(self, panics);
                self.sync(panics);
                generations += 1;
            } else {
                self.report_cut(generations);
                commands.cancel(self, panics);
                self.unobserved(|world| world.sync(panics));
            }
        }
        draining.store(false, Relaxed);
    }

    /// Runs `work`, whose calls leave observers' commands queued. The caller goes on to finish.
    pub(crate) fn holding_commands(&mut self, work: impl FnOnce(&mut Self)) {
        let was_draining = self.cascade.draining.swap(true, Relaxed);
        Panics::finally(self, work, |world| world.cascade.draining.store(was_draining, Relaxed));
    }

    pub(crate) fn unobserved(&mut self, work: impl FnOnce(&mut Self)) {
        let observers = std::mem::take(&mut self.observers);
        work(self);
        self.observers = observers;
        // A table that was made meanwhile would count as having no observer.
        self.watches.forget();
        self.watch_every_table();
    }

    fn report_cut(&mut self, generations: usize) {
        self.failures.push(Error::CascadeCut { generations, observer: self.observers.last_run });
    }
}
