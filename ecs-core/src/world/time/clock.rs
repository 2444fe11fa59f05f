//! Each schedule's clock. Clocks live in the world, so that the world alone decides what runs next.

use std::sync::{Arc, Weak};
use std::time::Duration;

use super::view::Time;
use crate::base::slot_map::entry;

/// A schedule's hold on its clock, which is reused once this is dropped.
pub(crate) struct ClockId {
    index: usize,
    _held: Arc<()>,
}

#[derive(Default)]
pub(crate) struct Clocks(Vec<(Weak<()>, Time)>);

impl Clocks {
    pub(crate) fn start(&mut self) -> ClockId {
        let held = Arc::new(());
        let index = self.0.iter().position(|(holder, _)| holder.strong_count() == 0).unwrap_or(self.0.len());
        *entry(&mut self.0, index) = (Arc::downgrade(&held), Time::default());
        ClockId { index, _held: held }
    }

    /// Moves the clock on by one frame, and gives the time before and after.
    pub(crate) fn advance(&mut self, clock: &ClockId, delta: Duration) -> (Time, Time) {
        let time = &mut self.0[clock.index].1;
        let before = std::mem::replace(time, time.advanced(delta));
        (before, *time)
    }
}
