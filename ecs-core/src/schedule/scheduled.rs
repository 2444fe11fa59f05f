//! A system in a schedule, with how often it is due in the current frame.
//!
//! In each frame a stage makes one or more *passes* over its systems. A system with no `rate` runs in the first pass
//! only. One with a `rate` runs in as many passes, from the first, as it has fixed steps due, which may be none.

use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;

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
    /// For a `Startup` system, its [`MarkKind::Started`].
    started: Option<SharedNumber>,
    /// Whether it sits this frame out.
    is_idle: bool,
    /// How many passes of this frame it runs in.
    passes: u32,
    /// How many fixed steps came before those of this frame, whether they ran or were dropped.
    steps_before: u128,
}

impl ScheduledSystem {
    pub(super) fn new(system: SystemInstance, follows: Vec<usize>, main_thread: bool, rate: Option<Rate>) -> Self {
        let main_thread = main_thread || system.access().needs_main_thread();
        Self { system, follows, main_thread, rate, started: None, is_idle: false, passes: 1, steps_before: 0 }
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
        self.is_idle = self.has_started();
        if let Some(started) = &self.started {
            started.store(1, Relaxed);
        }
        !self.is_idle
    }

    /// Works out how many times it runs in the frame from `before` to `now`. If more than `limit` steps are due, the
    /// oldest are dropped.
    pub(super) fn plan_frame(&mut self, before: &Time, now: &Time, limit: u32) -> u32 {
        if let Some(rate) = self.rate {
            let total = rate.runs_by(now.elapsed());
            let passes = (total - rate.runs_by(before.elapsed())).min(limit.into());
            self.passes = passes as u32;
            self.steps_before = total - passes;
        }
        self.passes
    }

    #[inline]
    pub(super) fn is_due(&self, pass: u32) -> bool {
        pass < self.passes && !self.is_idle
    }

    /// The time that the system sees in `pass` of the frame `now`: the frame itself, or with a `rate`, its fixed step.
    #[inline]
    pub(super) fn time<'a>(&self, now: &'a Time, pass: u32) -> Cow<'a, Time> {
        match self.rate {
            None => Cow::Borrowed(now),
            Some(rate) => Cow::Owned(now.fixed_step(rate, self.steps_before + u128::from(pass) + 1)),
        }
    }
}

/// One pass of a stage.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    /// Counted from 0 in each frame.
    pub(super) number: u32,
    pub(super) now: &'a Time,
    pub(super) workers: &'a Workers,
    pub(super) non_sends: &'a NonSends,
}

impl Pass<'_> {
    /// Runs the systems that are due, one after another, each with the world to itself. Tells whether any ran.
    pub(super) fn run(self, systems: &mut [ScheduledSystem], world: &mut World) -> bool {
        let mut any_ran = false;
        for scheduled in systems.iter_mut().filter(|scheduled| scheduled.is_due(self.number)) {
            any_ran |=
                scheduled.system.run(world, &scheduled.time(self.now, self.number), self.workers, self.non_sends);
        }
        any_ran
    }
}
