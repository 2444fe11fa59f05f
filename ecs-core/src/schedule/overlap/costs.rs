//! Remembers how long systems take, and decides from that whether threads would save time.
//!
//! Reading the clock can cost as much as a small system. So while a group runs on one thread it is timed as a whole,
//! and its systems are timed singly only now and then, or after a run that was much slower than expected. No choice
//! that is made here changes a result.

use std::time::Duration;

use crate::schedule::graph::Graph;
use crate::util::workers::WORTH_A_THREAD;

/// Giving another thread a system shorter than this gains nothing, however many of them there are.
const WORTH_HANDING_OVER: Duration = Duration::from_micros(5);

/// After an unexpectedly slow run, this many runs time each system, so that one which seldom runs is measured too.
const TIMED_RUNS: u32 = 16;

/// Each system is timed again after this many runs, since costs can shift without changing their sum.
const RUNS_BETWEEN_TIMINGS: u32 = 256;

/// How to run a group of systems once.
pub(super) enum Strategy {
    /// On the calling thread, timing only the whole group.
    Serial { expected: Duration },
    /// On the calling thread, timing each system.
    SerialTimed,
    /// A system that is due has never been timed. Each is timed, and threads join in if one turns out to be long.
    Unmeasured,
    /// On several threads, timing each system.
    Parallel,
}

pub(super) struct Costs {
    /// What each system took when it was last timed, or `None` if it never has been.
    each: Vec<Option<Duration>>,
    timed_runs_left: u32,
    untimed_runs: u32,
    /// The sum of `each`, if all are known and threads would not pay even if all were due. While it is set, `choose`
    /// need not look at the systems.
    serial_total: Option<Duration>,
}

impl Costs {
    pub(super) fn new(systems: usize) -> Self {
        Self { each: vec![None; systems], timed_runs_left: 0, untimed_runs: 0, serial_total: None }
    }

    pub(super) fn choose(&mut self, graph: &Graph, is_due: impl Fn(usize) -> bool) -> Strategy {
        if self.serial_total.is_none() && self.gain(graph, |_| true) < WORTH_A_THREAD {
            // The sum is `None` if any of them is.
            self.serial_total = self.each.iter().copied().sum();
        }
        if let Some(expected) = self.serial_total {
            return self.choose_serial(expected);
        }
        let due = self.each.iter().enumerate().filter(|(index, _)| is_due(*index)).map(|(_, cost)| *cost);
        let Some(expected) = due.sum() else { return Strategy::Unmeasured };
        if self.gain(graph, &is_due) >= WORTH_A_THREAD { Strategy::Parallel } else { self.choose_serial(expected) }
    }

    /// Decides whether a run on the calling thread times each system.
    #[inline]
    fn choose_serial(&mut self, expected: Duration) -> Strategy {
        self.untimed_runs += 1;
        if self.timed_runs_left == 0 && self.untimed_runs < RUNS_BETWEEN_TIMINGS {
            return Strategy::Serial { expected };
        }
        self.timed_runs_left = self.timed_runs_left.saturating_sub(1);
        self.untimed_runs = 0;
        Strategy::SerialTimed
    }

    /// The time that enough threads would save: all the work, less the longest chain of systems that wait for each
    /// other.
    fn gain(&self, graph: &Graph, is_due: impl Fn(usize) -> bool) -> Duration {
        let cost = |index: usize| {
            self.each[index].filter(|cost| *cost >= WORTH_HANDING_OVER && is_due(index)).unwrap_or_default()
        };
        let total: Duration = (0..self.each.len()).map(cost).sum();
        if total < WORTH_A_THREAD {
            return Duration::ZERO;
        }
        // When each system would end, if it started as soon as it was ready.
        let mut ends: Vec<Duration> = Vec::with_capacity(self.each.len());
        for index in 0..self.each.len() {
            let start = graph.waits_for(index).iter().map(|&earlier| ends[earlier]).max().unwrap_or_default();
            ends.push(start + cost(index));
        }
        total - ends.into_iter().max().unwrap_or_default()
    }

    /// Notes how long a [`Strategy::Serial`] run took. If that is much more than expected, the next runs time each
    /// system.
    pub(super) fn record_total(&mut self, expected: Duration, took: Duration) {
        if took > expected + expected / 2 + WORTH_A_THREAD {
            self.timed_runs_left = TIMED_RUNS;
        }
    }

    /// Notes how long a system took. `None` means that it did not run, as when a condition is false. Its cost then
    /// decays by an eighth.
    pub(super) fn record(&mut self, index: usize, took: Option<Duration>) {
        let decayed = self.each[index].unwrap_or_default() * 7 / 8;
        self.each[index] = Some(took.unwrap_or(decayed));
        self.serial_total = None;
    }
}
