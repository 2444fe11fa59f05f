//! Remembers how long systems take, and decides from that whether threads would pay.

use std::time::Duration;

use crate::schedule::graph::Graph;
use crate::util::workers::WORTH_A_THREAD;

/// Handing over a system shorter than this gains nothing, however many of them there are.
const WORTH_HANDING_OVER: Duration = Duration::from_micros(5);

/// After a surprise, this many runs time each system, so that one which seldom runs is caught too.
const TIMED_RUNS: u32 = 16;

/// Costs are measured again this often, since they can shift without changing their sum.
const RUNS_BETWEEN_TIMINGS: u32 = 256;

pub(super) enum Strategy {
    /// On the calling thread, with one clock reading for them all.
    InTurn {
        expected: Duration,
    },
    /// On the calling thread, timing each.
    Timed,
    /// Nothing is known yet: timed, with threads that join in if a system turns out to be long.
    Watched,
    Threaded,
}

pub(super) struct Costs {
    /// What each system took, once it has been due.
    each: Vec<Option<Duration>>,
    timed_runs_left: u32,
    untimed_runs: u32,
    /// The sum of `each`, while all are known and threads would not pay even if all were due.
    settled: Option<Duration>,
}

impl Costs {
    pub(super) fn new(systems: usize) -> Self {
        Self { each: vec![None; systems], timed_runs_left: 0, untimed_runs: 0, settled: None }
    }

    pub(super) fn choose(&mut self, graph: &Graph, is_due: impl Fn(usize) -> bool) -> Strategy {
        if self.settled.is_none() && self.gain(graph, |_| true) < WORTH_A_THREAD {
            self.settled = self.each.iter().copied().sum();
        }
        let due = || self.each.iter().enumerate().filter(|(index, _)| is_due(*index)).map(|(_, cost)| *cost);
        let Some(expected) = self.settled.or_else(|| due().sum()) else { return Strategy::Watched };
        if self.settled.is_none() && self.gain(graph, &is_due) >= WORTH_A_THREAD {
            return Strategy::Threaded;
        }
        self.untimed_runs += 1;
        if self.timed_runs_left == 0 && self.untimed_runs < RUNS_BETWEEN_TIMINGS {
            return Strategy::InTurn { expected };
        }
        self.timed_runs_left = self.timed_runs_left.saturating_sub(1);
        self.untimed_runs = 0;
        Strategy::Timed
    }

    /// The time that enough threads would save: all the work, less its longest chain.
    fn gain(&self, graph: &Graph, is_due: impl Fn(usize) -> bool) -> Duration {
        let cost = |index: usize| {
            self.each[index].filter(|cost| *cost >= WORTH_HANDING_OVER && is_due(index)).unwrap_or_default()
        };
        let total: Duration = (0..self.each.len()).map(cost).sum();
        if total < WORTH_A_THREAD {
            return Duration::ZERO;
        }
        let mut ends: Vec<Duration> = Vec::with_capacity(self.each.len());
        for (index, earlier) in graph.waits_for.iter().enumerate() {
            ends.push(earlier.iter().map(|&earlier| ends[earlier]).max().unwrap_or_default() + cost(index));
        }
        total - ends.into_iter().max().unwrap_or_default()
    }

    /// Notes how long an untimed run took.
    pub(super) fn compare(&mut self, expected: Duration, took: Duration) {
        if took > expected + expected / 2 + WORTH_A_THREAD {
            self.timed_runs_left = TIMED_RUNS;
        }
    }

    /// Notes how long a system took, or with `None`, that its conditions held it off.
    pub(super) fn record(&mut self, index: usize, took: Option<Duration>) {
        let fading = self.each[index].unwrap_or_default() * 7 / 8;
        self.each[index] = Some(took.unwrap_or(fading));
        self.settled = None;
    }
}
