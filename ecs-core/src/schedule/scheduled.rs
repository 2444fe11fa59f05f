//! A system in a schedule, with whether it is due in the present pass.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::timing::{SLOW, timed};
use crate::system::function::instance::SystemInstance;
use crate::system::param::non_send::NonSends;
use crate::system::progress::marks::{Mark, MarkKind, SharedNumber};
use crate::system::time::rate::Rate;
use crate::system::time::resource::Time;
use crate::util::workers::Workers;
use crate::world::state::World;

pub(super) struct ScheduledSystem {
    pub(super) system: SystemInstance,
    /// Positions in the stage of the systems that `before` and `after` put ahead of it.
    pub(super) follows: Vec<usize>,
    #[cfg_attr(not(feature = "parallel"), expect(dead_code, reason = "there is only one thread"))]
    pub(super) main_thread: bool,
    pub(super) rate: Option<Rate>,
    pub(super) is_due: bool,
    /// With a `rate`, the fixed step for which it is due.
    pub(super) own_time: Option<Time>,
    /// For a `Startup` system, its [`MarkKind::Started`].
    started: Option<SharedNumber>,
    /// Whether it is a `Startup` system that has had its frame before this one.
    pub(super) is_spent: bool,
    pub(super) last_duration: Duration,
    /// Of all the runs that have been timed.
    pub(super) total_duration: Duration,
    is_slow: bool,
}

impl ScheduledSystem {
    pub(super) fn new(system: SystemInstance, follows: Vec<usize>, main_thread: bool, rate: Option<Rate>) -> Self {
        Self {
            main_thread: main_thread || system.access().needs_main_thread(),
            system,
            follows,
            rate,
            is_due: true,
            own_time: None,
            started: None,
            is_spent: false,
            last_duration: Duration::ZERO,
            total_duration: Duration::ZERO,
            is_slow: false,
        }
    }

    /// Makes it a `Startup` system.
    pub(super) fn run_only_once(&mut self) {
        let started = self.started.insert(SharedNumber::default());
        self.system.marks.push(Mark { kind: MarkKind::Started, number: started.clone() });
    }

    pub(super) fn has_started(&self) -> bool {
        self.started.as_ref().is_some_and(|started| started.load(Relaxed) != 0)
    }

    /// Gives it this frame unless it has had one, and tells whether it did.
    pub(super) fn take_startup_turn(&mut self) -> bool {
        self.is_spent = self.has_started();
        if let Some(started) = &self.started {
            started.store(1, Relaxed);
        }
        !self.is_spent
    }

    pub(super) fn record_duration(&mut self, took: Duration) {
        self.last_duration = took;
        self.total_duration += took;
        self.is_slow = took >= SLOW;
    }
}

/// One pass of a stage.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    /// What the world shows, and a system with no `rate` of its own.
    pub(super) time: &'a Time,
    pub(super) workers: &'a Workers,
    pub(super) non_sends: &'a NonSends,
    pub(super) times_every_system: bool,
}

impl Pass<'_> {
    /// Runs the systems that are due, one after another, each with the world to itself.
    pub(super) fn run(self, systems: &mut [ScheduledSystem], world: &mut World) {
        for scheduled in systems.iter_mut().filter(|scheduled| scheduled.is_due) {
            if self.times_every_system | scheduled.is_slow {
                self.run_timed(scheduled, world);
            } else {
                self.run_one(scheduled, world);
            }
        }
    }

    /// Tells whether it ran.
    #[inline(always)]
    fn run_one(self, scheduled: &mut ScheduledSystem, world: &mut World) -> bool {
        let time = scheduled.own_time.as_ref().unwrap_or(self.time);
        scheduled.system.run(world, time, self.workers, self.non_sends)
    }

    /// Runs a system that is due, and gives how long that took unless it was held off.
    #[inline(never)]
    pub(super) fn run_timed(self, scheduled: &mut ScheduledSystem, world: &mut World) -> Option<Duration> {
        let (ran, took) = timed(|| self.run_one(scheduled, world));
        ran.then_some(took).inspect(|&took| scheduled.record_duration(took))
    }
}
