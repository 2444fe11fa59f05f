//! `World::update`, and the changes of state that wait for it.

use super::event::queue::EventQueue;
use crate::component::resource::ResourceInfo;
use crate::error::kinds::Error;
use crate::util::erased::ErasedVec;
use crate::util::panics::Panics;
use crate::world::state::World;

/// A move to another value of a state.
pub(crate) struct StateChange {
    pub(crate) info: &'static ResourceInfo,
    /// The one new value.
    pub(crate) state: ErasedVec,
    pub(crate) apply: fn(&mut World, ErasedVec),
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
            for StateChange { state, apply, .. } in std::mem::take(&mut self.attachment_mut::<StateChanges>().0) {
                panics.catch(|| apply(self, state));
            }
            self.deliver_events(&mut panics);
        }
        self.sync_and_finish(panics);
    }
}
