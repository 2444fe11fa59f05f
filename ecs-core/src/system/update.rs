//! `World::update`, and the changes of state that wait for it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::event::queue::EventQueue;
use crate::component::resource::ResourceInfo;
use crate::error::kinds::Error;
use crate::util::erased::{ErasedSlice, ErasedVec};
use crate::util::panics::Panics;
use crate::world::parts::cascade::widest_generation;
use crate::world::state::{CommandQueue, World};

/// A move to another value of a state.
pub(crate) struct StateChange {
    pub(crate) info: &'static ResourceInfo,
    /// The one new value.
    pub(crate) state: ErasedVec,
    /// Leaves the present state, and tells whether the new one differs from it.
    pub(crate) exit: fn(&mut World, ErasedSlice<'_>) -> bool,
    /// Makes a clone of the new value the present state.
    pub(crate) install: fn(&mut World, ErasedSlice<'_>),
    pub(crate) clear_for_entry: fn(&mut World, ErasedSlice<'_>),
    pub(crate) announce_entry: fn(&mut World, ErasedVec),
}

/// Those that wait for the next `update`, at most one for each type.
#[derive(Default)]
pub(crate) struct StateChanges(pub(crate) Vec<StateChange>);

/// Where a schedule that is dropped in the middle of a frame leaves its systems' commands, for the next `update`.
#[derive(Clone, Default)]
pub(crate) struct AbandonedCommands(Arc<Mutex<Vec<CommandQueue>>>);

impl AbandonedCommands {
    pub(crate) fn lock(&self) -> MutexGuard<'_, Vec<CommandQueue>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl World {
    /// Carries out the pending removals in order, syncs, changes state, and delivers the queued events.
    /// [`Schedule::run`](crate::Schedule::run) starts with it.
    ///
    /// # Errors
    /// After finishing, it reports each component that stayed because another requires it, and all
    /// that has failed in observers and their commands since the last report.
    pub fn update(&mut self) -> Result<(), Error> {
        self.update_without_reporting();
        Error::report(std::mem::take(self.failures()))
    }

    /// [`update`](Self::update) that leaves its failures with the world's.
    #[inline]
    pub(crate) fn update_without_reporting(&mut self) {
        let mut panics = Panics::default();
        if self.attachment::<AbandonedCommands>().is_some() {
            self.apply_abandoned_commands(&mut panics);
        }
        self.begin_update(&mut panics);
        let changes_state = self.attachment().is_some_and(|StateChanges(changes)| !changes.is_empty());
        if changes_state || self.attachment().is_some_and(|events: &EventQueue| !events.is_unused()) {
            panics.catch(|| self.sync_and_finish(Panics::default()));
            self.change_states(&mut panics);
            self.give_up_unclaimed_events();
            self.deliver_events(&mut panics);
        }
        self.sync_and_finish(panics);
    }

    /// Updates until nothing waits for the next update. A chain that does not end is cut, as one of commands is.
    pub(crate) fn update_until_nothing_waits(&mut self) {
        let (id, mut generations) = (self.id(), 0);
        let widest = widest_generation(self.waiting_for_update());
        loop {
            self.update_without_reporting();
            let waiting = self.waiting_for_update();
            if waiting == 0 || self.id() != id {
                return;
            }
            generations += 1;
            if generations >= self.max_cascade() || waiting > widest {
                return self.cut_cascade(generations, Self::update_without_reporting);
            }
        }
    }

    /// How many removals, changes of state and events there are.
    #[inline]
    fn waiting_for_update(&self) -> usize {
        let changes = self.attachment().map_or(0, |StateChanges(changes)| changes.len());
        self.pending_removals().len() + changes + self.attachment().map_or(0, EventQueue::waiting)
    }

    #[cold]
    fn apply_abandoned_commands(&mut self, panics: &mut Panics) {
        let abandoned = std::mem::take(&mut *self.attachment_mut::<AbandonedCommands>().lock());
        for mut commands in abandoned {
            self.apply_commands(&mut commands, panics);
        }
    }

    /// Makes every exit before any entry, so that no entry is undone by an exit, and each sees all the new states.
    fn change_states(&mut self, panics: &mut Panics) {
        let mut entering = Vec::new();
        for change in std::mem::take(&mut self.attachment_mut::<StateChanges>().0) {
            if panics.catch(|| (change.exit)(self, change.state.slice())) == Some(true) {
                entering.push(change);
            } else {
                panics.catch(|| drop(change));
            }
        }
        for change in &entering {
            panics.catch(|| (change.install)(self, change.state.slice()));
        }
        for change in &entering {
            panics.catch(|| (change.clear_for_entry)(self, change.state.slice()));
        }
        for StateChange { state, announce_entry, .. } in entering {
            panics.catch(|| announce_entry(self, state));
        }
    }
}
