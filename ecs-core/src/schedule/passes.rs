//! Which systems of a stage are due in which pass of a frame.
//!
//! A stage with no rates has one pass. Otherwise:
//!
//! - A built-in stage runs its systems with no `rate` in the first pass, and each that has one in as many passes, from the
//!   first, as it has fixed steps due.
//! - A stage of the user's has a pass for each moment at which something falls due, in order of time. So the passes are the
//!   same however the time is cut into frames. Its systems with no `rate` are due at each of the stage's own steps, or if it
//!   has no `rate` either, at the end of the frame.

use std::cmp::Ordering;
use std::ops::Range;

use super::scheduled::ScheduledSystem;
use crate::system::time::rate::Rate;
use crate::system::time::resource::Time;

/// The fixed steps of one rate that are left in this frame.
struct FixedSteps {
    rate: Rate,
    /// The position of the system that has the rate, or `None` for the stage itself.
    system: Option<usize>,
    left: Range<u128>,
}

impl FixedSteps {
    fn compare_next(&self, other: &Self) -> Ordering {
        self.rate.compare_times(self.left.start, other.rate, other.left.start)
    }
}

/// The frame that is being run.
#[derive(Clone, Copy)]
pub(super) struct FrameSpan {
    pub(super) before: Time,
    pub(super) now: Time,
    /// If more steps of a rate are due than this, the oldest are dropped.
    pub(super) max_catch_up: u32,
}

#[derive(Clone, Copy)]
pub(super) enum PassKind {
    /// The world shows the frame's time.
    OfFrame,
    /// The world shows this time, and is updated at the end.
    FixedStep(Time),
}

pub(super) struct Passes {
    goes_by_time: bool,
    /// The stage's own comes first.
    rates: Vec<FixedSteps>,
    /// Whether the systems that run once a frame have yet to.
    owes_frame_pass: bool,
    /// Whether all the systems are due in its one pass, so that their flags never change.
    is_plain: bool,
}

impl Passes {
    /// For a built-in stage. In `Startup`, some systems may have run already.
    pub(super) fn by_count(systems: &[ScheduledSystem], is_startup: bool) -> Self {
        let passes = Self { goes_by_time: false, ..Self::by_time(systems, None) };
        Self { is_plain: passes.is_plain && !is_startup, ..passes }
    }

    /// For a stage of the user's.
    pub(super) fn by_time(systems: &[ScheduledSystem], stage_rate: Option<Rate>) -> Self {
        let of_systems = systems.iter().enumerate().map(|(position, scheduled)| (Some(position), scheduled.rate));
        let rates = [(None, stage_rate)].into_iter().chain(of_systems);
        let rates: Vec<_> =
            rates.filter_map(|(system, rate)| Some(FixedSteps { rate: rate?, system, left: 0..0 })).collect();
        Self { goes_by_time: true, is_plain: rates.is_empty(), rates, owes_frame_pass: false }
    }

    #[inline]
    pub(super) fn begin_frame(&mut self, frame: &FrameSpan) {
        self.owes_frame_pass = self.rates.first().is_none_or(|steps| steps.system.is_some());
        for steps in &mut self.rates {
            let end = steps.rate.runs_by(frame.now.elapsed()) + 1;
            let first = steps.rate.runs_by(frame.before.elapsed()) + 1;
            steps.left = first.max(end.saturating_sub(frame.max_catch_up.into()))..end;
        }
    }

    /// Marks the systems that are due in the next pass. `None` if the frame has no more.
    #[inline]
    pub(super) fn next(&mut self, systems: &mut [ScheduledSystem], now: &Time) -> Option<PassKind> {
        if self.is_plain {
            std::mem::take(&mut self.owes_frame_pass).then_some(PassKind::OfFrame)
        } else if self.goes_by_time {
            self.next_by_time(systems, now)
        } else {
            self.next_by_count(systems, now)
        }
    }

    fn next_by_count(&mut self, systems: &mut [ScheduledSystem], now: &Time) -> Option<PassKind> {
        let is_first = std::mem::take(&mut self.owes_frame_pass);
        if !is_first && self.rates.iter().all(|steps| steps.left.is_empty()) {
            return None;
        }
        mark_unrated(systems, is_first);
        for FixedSteps { rate, system, left } in &mut self.rates {
            if let (Some(position), Some(step)) = (system, left.next()) {
                mark_due(&mut systems[*position], now.fixed_step(*rate, step));
            }
        }
        Some(PassKind::OfFrame)
    }

    fn next_by_time(&mut self, systems: &mut [ScheduledSystem], now: &Time) -> Option<PassKind> {
        let waiting = self.rates.iter().filter(|steps| !steps.left.is_empty());
        // Of equals this gives the first, so the world shows the stage's own step whenever that is due.
        let Some(earliest) = waiting.min_by(|a, b| a.compare_next(b)) else {
            mark_unrated(systems, true);
            return std::mem::take(&mut self.owes_frame_pass).then_some(PassKind::OfFrame);
        };
        let earliest = FixedSteps { left: earliest.left.clone(), ..*earliest };
        let ends_frame =
            earliest.rate.is_due_at(earliest.left.start, now.elapsed()) && std::mem::take(&mut self.owes_frame_pass);
        mark_unrated(systems, earliest.system.is_none() || ends_frame);

        let time_of = |steps: &FixedSteps| now.fixed_step(steps.rate, steps.left.start).on_its_own();
        for steps in &mut self.rates {
            if !steps.left.is_empty() && steps.compare_next(&earliest).is_eq() {
                if let Some(position) = steps.system {
                    mark_due(&mut systems[position], time_of(steps));
                }
                steps.left.start += 1;
            }
        }
        if ends_frame {
            systems
                .iter_mut()
                .filter(|scheduled| scheduled.rate.is_none())
                .for_each(|scheduled| mark_due(scheduled, *now));
        }
        Some(PassKind::FixedStep(time_of(&earliest)))
    }
}

/// Marks the systems with no `rate` as due or not, and the others as not.
fn mark_unrated(systems: &mut [ScheduledSystem], is_due: bool) {
    for scheduled in systems {
        scheduled.is_due = is_due && scheduled.rate.is_none() && !scheduled.is_spent;
        scheduled.own_time = None;
    }
}

fn mark_due(scheduled: &mut ScheduledSystem, time: Time) {
    scheduled.is_due = !scheduled.is_spent;
    scheduled.own_time = Some(time);
}
