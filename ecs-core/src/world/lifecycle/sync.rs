//! Reacting to plain writes, and applying commands, until nothing is left.
//!
//! A *sync* brings links and families up to every write and death, and tells observers. What those write is dealt
//! with in another round, and the commands that they issue are applied by `finish`, a *generation* at a time.

use std::sync::atomic::Ordering::Relaxed;

use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::util::panics::Panics;
use crate::world::parts::cascade::widest_generation;
use crate::world::state::{CommandQueue, World};

impl World {
    /// Sets how many generations of observers may set each other off within one call, through
    /// commands or writes, before the chain is cut and reported. The default is 100,000. Despawns
    /// that follow links do not count.
    pub fn set_max_cascade(&mut self, generations: usize) {
        self.cascade.max_generations = generations;
    }

    pub(crate) fn max_cascade(&self) -> usize {
        self.cascade.max_generations
    }

    /// Ends a public call: deals with the dead, applies observers' commands, and lets a panic go on.
    #[inline]
    pub(crate) fn finish(&mut self, mut panics: Panics) {
        if self.cascade.owes_sync || !self.dead_targets.is_empty() {
            self.sync(&mut panics);
        }
        if !self.cascade.queue.is_empty() {
            self.drain(&mut panics);
        }
        panics.resume();
    }

    /// [`finish`](Self::finish) for a call that is a sync.
    #[inline]
    pub(crate) fn sync_and_finish(&mut self, mut panics: Panics) {
        self.sync(&mut panics);
        self.finish(panics);
    }

    /// Brings links and families up to every write and death. Observers' commands stay queued.
    #[inline]
    pub(in crate::world) fn sync(&mut self, panics: &mut Panics) {
        self.sync_but_for_sweeps(panics);
        while self.has_unswept() {
            self.sweep(panics);
            self.sync_but_for_sweeps(panics);
        }
    }

    /// [`sync`](Self::sync) that may leave dead links in collections, for as long as no user code can look.
    #[inline]
    pub(in crate::world) fn sync_but_for_sweeps(&mut self, panics: &mut Panics) {
        if !self.dead_targets.is_empty() {
            self.reap(panics);
        }
        if self.storage.changes.needs_sync() {
            self.sync_writes(panics);
        }
        self.cascade.owes_sync = false;
    }

    /// Runs a command that may look at the world, after the sweeps that the commands before it have left.
    #[inline]
    pub(crate) fn run_user_command<R>(&mut self, command: impl FnOnce(&mut Self) -> R) -> R {
        let mut panics = Panics::default();
        if self.has_unswept() {
            self.sync(&mut panics);
        }
        let result = command(self);
        panics.resume();
        result
    }

    /// Comes before a command that changes `entity`: does any sweep that its values wait for.
    #[inline(always)]
    pub(crate) fn sweep_before_command(&mut self, entity: Entity, panics: &mut Panics) {
        if !self.unswept.fields.is_empty() && self.is_alive(entity) {
            std::hint::cold_path();
            self.sweep_source(entity, panics);
            self.sync_but_for_sweeps(panics);
        }
    }

    fn sync_writes(&mut self, panics: &mut Panics) {
        for _ in 0..=self.cascade.max_generations {
            if !self.sync_once(panics) {
                return;
            }
        }
        if self.storage.changes.needs_sync() {
            self.report_cut(self.cascade.max_generations);
            // No link may be left dangling, so the last writes are dealt with unannounced. Emptying a link is a write
            // too, which the second round sees.
            self.unobserved(|world| {
                if world.sync_once(panics) {
                    world.sync_once(panics);
                }
            });
        }
    }

    /// Reacts to what has been written so far, and tells whether there was any.
    fn sync_once(&mut self, panics: &mut Panics) -> bool {
        if !self.storage.changes.begin_sync() {
            return false;
        }
        self.watch_every_table();
        self.sync_links(panics);
        self.reap(panics);
        self.derived.resource_links.sync(&mut self.resources, &mut self.storage, panics);
        self.sync_families(panics);
        self.storage.changes.end_sync();
        true
    }

    /// Applies observers' commands a generation at a time, unless a call further up is doing so.
    fn drain(&mut self, panics: &mut Panics) {
        if self.cascade.draining.swap(true, Relaxed) {
            return;
        }
        let (world, draining) = (self.id, self.cascade.draining.clone());
        let widest = widest_generation(self.cascade.queue.len());
        let (mut commands, mut generations) = (CommandQueue::default(), 0);
        while self.id == world && !self.cascade.queue.is_empty() {
            std::mem::swap(&mut commands, &mut self.cascade.queue);
            if generations < self.cascade.max_generations && commands.len() <= widest {
                self.apply_commands(&mut commands, panics);
                self.sync(panics);
                generations += 1;
            } else {
                self.report_cut(generations);
                self.cancel_commands(&mut commands, panics);
                self.unobserved(|world| world.sync(panics));
            }
        }
        draining.store(false, Relaxed);
    }

    /// Applies every command in order, whatever those before it did. A refusal that has no handler
    /// joins the world's failures. If a command swaps the world for another, the rest are dropped.
    ///
    /// The caller goes on to sync, which deals with links to the entities whose spawn failed.
    pub(crate) fn apply_commands(&mut self, queue: &mut CommandQueue, panics: &mut Panics) {
        let id = self.id;
        queue.drain(panics, |command, system, handler| {
            let Some(Err(error)) = command.consume((self.id == id).then_some(self)) else { return };
            match handler {
                Some(handler) => self.run_user_command(|world| handler(error, world)),
                None => self.failures.extend(error.iter().map(|error| error.clone().in_system(system))),
            }
        });
        if self.id != id {
            queue.reserved.clear();
        }
        self.abandon_reserved(queue);
    }

    /// Drops every command.
    pub(in crate::world) fn cancel_commands(&mut self, queue: &mut CommandQueue, panics: &mut Panics) {
        queue.drain(panics, |command, _, _| drop(command.consume(None)));
        self.abandon_reserved(queue);
    }

    /// Gives up the entities that the queue's commands have not spawned.
    fn abandon_reserved(&mut self, queue: &mut CommandQueue) {
        for entity in queue.reserved.drain(..) {
            self.abandon(entity);
        }
    }

    /// Takes the commands of an observer or a hook that has just run. [`finish`](Self::finish) applies them.
    #[inline]
    pub(crate) fn adopt_commands(&mut self, queue: &mut CommandQueue, observer: &'static str) {
        self.cascade.last_observer = observer;
        if !queue.is_empty() {
            self.cascade.queue.append(queue);
            self.cascade.queue.set_issuer(observer);
        }
    }

    /// Runs `work`, whose calls leave observers' commands queued. The caller goes on to finish.
    pub(in crate::world) fn holding_commands(&mut self, work: impl FnOnce(&mut Self)) {
        let was_draining = self.cascade.draining.swap(true, Relaxed);
        Panics::finally(self, work, |world| world.cascade.draining.store(was_draining, Relaxed));
    }

    /// Reports a chain that has not ended, and ends it by doing what is left of it with no observer being told.
    pub(crate) fn cut_cascade(&mut self, generations: usize, rest: impl FnOnce(&mut Self)) {
        let mut panics = Panics::default();
        self.report_cut(generations);
        self.unobserved(|world| _ = panics.catch(|| rest(world)));
        panics.resume();
    }

    fn report_cut(&mut self, generations: usize) {
        self.failures.push(Error::CascadeCut { generations, observer: self.cascade.last_observer });
    }
}
