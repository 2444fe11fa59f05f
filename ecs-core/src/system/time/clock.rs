//! Each schedule's clock.
//!
//! Clocks live in the world, so that a snapshot or a save has them, and a restored world runs the same systems next.
//! Those know a clock only by its index. A new schedule takes the first clock that no living schedule has, so schedules
//! that are built in the same order get the same clocks.

use std::sync::{Arc, Weak};
use std::time::Duration;

use super::resource::Time;
use crate::util::grow::get_or_grow;

/// A schedule's handle to its clock. Once it is dropped, the clock can be given to another schedule.
pub(crate) struct ClockId {
    index: usize,
    _alive: Arc<()>,
}

#[derive(Default)]
struct Clock {
    /// Alive for as long as a schedule has this clock's [`ClockId`].
    owner: Weak<()>,
    time: Time,
    /// Whether it was restored while no schedule had it, and has not advanced since. The next schedule to take it goes
    /// on from that time, and not from zero.
    awaits_schedule: bool,
}

impl Clock {
    fn is_in_use(&self) -> bool {
        self.owner.strong_count() > 0
    }
}

#[derive(Default)]
pub(crate) struct Clocks(Vec<Clock>);

impl Clocks {
    /// Takes a clock for a new schedule.
    pub(crate) fn start(&mut self) -> ClockId {
        let alive = Arc::new(());
        let index = self.0.iter().position(|clock| !clock.is_in_use()).unwrap_or(self.0.len());
        let clock = get_or_grow(&mut self.0, index);
        clock.owner = Arc::downgrade(&alive);
        if !clock.awaits_schedule {
            clock.time = Time::default();
        }
        ClockId { index, _alive: alive }
    }

    /// Moves the clock on by one frame, and gives the time before and after.
    pub(crate) fn advance(&mut self, clock: &ClockId, delta: Duration) -> (Time, Time) {
        let clock = &mut self.0[clock.index];
        let before = clock.time;
        clock.time = before.advanced(delta);
        clock.awaits_schedule = false;
        (before, clock.time)
    }

    /// Each clock's time, or `None` for one whose schedule is gone.
    pub(crate) fn export(&self) -> impl Iterator<Item = Option<Time>> {
        self.0.iter().map(|clock| (clock.awaits_schedule || clock.is_in_use()).then_some(clock.time))
    }

    /// Sets the clocks to what `export` gave. A schedule that has no time among `times` starts again from zero.
    pub(crate) fn import(&mut self, times: &[Option<Time>]) {
        self.0.resize_with(self.0.len().max(times.len()), Clock::default);
        for (index, clock) in self.0.iter_mut().enumerate() {
            let time = times.get(index).copied().flatten();
            clock.time = time.unwrap_or_default();
            clock.awaits_schedule = time.is_some() && !clock.is_in_use();
        }
    }
}
