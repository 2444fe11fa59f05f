//! What the systems have done lately: how long each took in each frame, and how they failed.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use ecs_core::{Error, Schedule};

use crate::message::clipped;

const KEPT_FRAMES: usize = 120;
const KEPT_FAILURES: usize = 100;
const MAX_MESSAGE_CHARS: usize = 1000;
/// Timing quick systems has a cost, so it stops this long after the last request.
const TIMED_FOR: Duration = Duration::from_secs(5);

pub(crate) struct Failure {
    pub(crate) frame: u64,
    pub(crate) system: Option<&'static str>,
    pub(crate) message: String,
}

#[derive(Default)]
pub(crate) struct Profile {
    last_request: Option<Instant>,
    /// `Schedule::total_timings` as of the last frame, if that was timed.
    totals: Vec<(&'static str, Duration)>,
    /// Oldest first, each with a time for every system.
    frames: VecDeque<Vec<Duration>>,
    /// Oldest first.
    pub(crate) failures: VecDeque<Failure>,
    pub(crate) failure_count: u64,
}

impl Profile {
    /// Somebody is looking, so the next frames are timed.
    pub(crate) fn keep_timing(&mut self, schedule: &Schedule) {
        if self.last_request.replace(Instant::now()).is_none() {
            let totals = schedule.total_timings();
            if !self.has_same_systems(&totals) {
                self.frames.clear();
            }
            self.totals = totals;
        }
    }

    #[inline]
    pub(crate) fn is_timing(&self) -> bool {
        self.last_request.is_some()
    }

    fn has_same_systems(&self, totals: &[(&'static str, Duration)]) -> bool {
        totals.iter().map(|(name, _)| name).eq(self.totals.iter().map(|(name, _)| name))
    }

    pub(crate) fn record_times(&mut self, schedule: &Schedule) {
        let totals = schedule.total_timings();
        if self.has_same_systems(&totals) {
            if self.frames.len() == KEPT_FRAMES {
                self.frames.pop_front();
            }
            let times = totals.iter().zip(&self.totals).map(|((_, now), (_, before))| now.saturating_sub(*before));
            self.frames.push_back(times.collect());
        } else {
            // The game has built another schedule.
            self.frames.clear();
        }
        self.totals = totals;
        self.last_request.take_if(|asked| asked.elapsed() > TIMED_FOR);
    }

    /// The time in each kept frame of the system at this place in the schedule.
    pub(crate) fn times_of(&self, index: usize) -> impl Iterator<Item = Duration> {
        self.frames.iter().filter_map(move |times| times.get(index).copied())
    }

    #[cold]
    pub(crate) fn record_failures(&mut self, frame: u64, failures: &Error) {
        self.failure_count += failures.iter().len() as u64;
        for error in failures.iter().take(KEPT_FAILURES) {
            let system = match error {
                Error::SystemFailed { system, .. } | Error::InSystem { system, .. } => Some(*system),
                _ => None,
            };
            if self.failures.len() == KEPT_FAILURES {
                self.failures.pop_front();
            }
            self.failures.push_back(Failure { frame, system, message: clipped(&error.to_string(), MAX_MESSAGE_CHARS) });
        }
    }
}
