//! `World::update`, and the changes of state that wait for it.

use super::event::queue::EventQueue;
use crate::component::resource::ResourceInfo;
use crate::error::kinds::Error;
use crate::util::erased::{ErasedSlice, ErasedVec};
use crate::util::panics::Panics;
use crate::world::state::World;

/// A move to another value of a state.
pub(crate) struct StateChange {
    pub(crate) info: &'static ResourceInfo,
    /// The one new value.
    pub(crate) state: ErasedVec,
    /// Leaves the present state, and tells whether the new one differs from it.
    pub(crate) exit: fn(&mut World, ErasedSlice<'_>) -> bool,
    /// Makes a clone of the new value the present state.
    pub(crate) install: fn(&mut World, ErasedSlice<'_>),
    pub(crate) announce_entry: fn(&mut World, ErasedVec),
}

/// Those that wait for the next `update`, at most one for each type.
#[derive(Default)]
pub(crate) struct StateChanges(pub(crate) Vec<StateChange>);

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
        for StateChange { state, announce_entry, .. } in entering {
            panics.catch(|| announce_entry(self, state));
        }
    }
}
