//! How far a world's schedules and systems have got, as snapshots and saves hold it.

use super::function::last_run::{LastRunRecord, LastRuns};
use super::time::clock::Clocks;
use super::time::resource::Time;
use crate::world::state::World;

#[derive(Default)]
pub(crate) struct Progress {
    /// The world's `Time` resource.
    pub(crate) time: Option<Time>,
    /// Each schedule's clock.
    pub(crate) clocks: Vec<Option<Time>>,
    pub(crate) last_runs: Vec<LastRunRecord>,
}

impl Progress {
    /// Becomes that of `world`, in its own buffers.
    pub(crate) fn export_from(&mut self, world: &World) {
        self.time = world.resource().copied();
        self.clocks.clear();
        self.clocks.extend(world.attachment::<Clocks>().into_iter().flat_map(Clocks::export));
        self.last_runs.clear();
        self.last_runs.extend(world.attachment::<LastRuns>().into_iter().flat_map(LastRuns::export));
    }

    pub(crate) fn import_into(&self, world: &mut World) {
        world.attachment_mut::<Clocks>().import(&self.clocks);
        world.attachment_mut::<LastRuns>().import(&self.last_runs);
        // A world that has a schedule always has a `Time`.
        if self.time.is_some() || world.resource::<Time>().is_some() {
            world.insert_resource(self.time.unwrap_or_default());
        }
    }
}
