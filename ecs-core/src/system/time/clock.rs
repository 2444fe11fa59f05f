//! Each schedule's clock. Clocks live in the world, so that the world alone decides what runs next.

use std::sync::{Arc, Weak};
use std::time::Duration;

use super::resource::Time;
use crate::util::grow::get_or_grow;

/// A schedule's hold on its clock, which is reused once this is dropped.
pub(crate) struct ClockId {
    index: usize,
    _held: Arc<()>,
}

#[derive(Default)]
struct Clock {
    holder: Weak<()>,
    time: Time,
    /// Whether it has been restored, and no schedule has run on it since.
    waits: bool,
}

/// A snapshot knows a schedule only by its place here, which follows the order of building.
#[derive(Default)]
pub(crate) struct Clocks(Vec<Clock>);

impl Clocks {
    pub(crate) fn start(&mut self) -> ClockId {
        let held = Arc::new(());
        let index = self.0.iter().position(|clock| clock.holder.strong_count() == 0).unwrap_or(self.0.len());
        let clock = get_or_grow(&mut self.0, index);
        (clock.holder, clock.time) = (Arc::downgrade(&held), if clock.waits { clock.time } else { Time::default() });
        ClockId { index, _held: held }
    }

    /// Moves the clock on by one frame, and gives the time before and after.
    pub(crate) fn advance(&mut self, clock: &ClockId, delta: Duration) -> (Time, Time) {
        let Clock { time, waits, .. } = &mut self.0[clock.index];
        *waits = false;
        (std::mem::replace(time, time.advanced(delta)), *time)
    }

    pub(crate) fn export(&self) -> impl Iterator<Item = Option<Time>> {
        self.0.iter().map(|clock| (clock.waits || clock.holder.strong_count() > 0).then_some(clock.time))
    }

    /// A schedule that has no time among `times` starts again.
    pub(crate) fn import(&mut self, times: &[Option<Time>]) {
        self.0.resize_with(self.0.len().max(times.len()), Clock::default);
        for (index, clock) in self.0.iter_mut().enumerate() {
            let time = times.get(index).copied().flatten();
            (clock.time, clock.waits) = (time.unwrap_or_default(), time.is_some() && clock.holder.strong_count() == 0);
        }
    }
}
