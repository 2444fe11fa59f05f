//! Runs the entrants of a row in turns, so that a slow moment of the machine falls on them all.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::table::{Figure, Results};
use crate::target::{Method, Target};

const WARM_UP_ROUNDS: usize = 2;
const ROUNDS: usize = if cfg!(debug_assertions) { 5 } else { 31 };
/// A debug build is about this many times slower, so it takes that many times fewer steps.
const SLOWDOWN: usize = if cfg!(debug_assertions) { 30 } else { 1 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    Ours,
    Plain,
    Hecs,
    Bevy,
    Flecs,
    Sparsey,
    Shipyard,
}

pub struct Row {
    pub name: &'static str,
    pub unit: &'static str,
    /// What the time of one step is divided by, in nanoseconds, to get `unit`.
    pub per: f64,
    /// Steps in a round.
    pub steps: usize,
    pub target: Option<Target>,
    pub entrants: fn() -> Vec<Entrant>,
}

trait Workload {
    fn round(&mut self, steps: usize) -> Duration;
    fn checksum(&mut self) -> u64;
}

/// One library doing a row's work through one of its APIs.
pub struct Entrant {
    library: Library,
    api: &'static str,
    method: Method,
    workload: Box<dyn Workload>,
}

impl Entrant {
    pub fn by(self, method: Method) -> Self {
        Self { method, ..self }
    }
}

struct Parts<S, Fresh, Step, Sum> {
    state: Option<S>,
    fresh: Option<Fresh>,
    step: Step,
    checksum: Sum,
}

impl<S, Fresh: Fn() -> S, Step: FnMut(&mut S), Sum: FnMut(&mut S) -> u64> Workload for Parts<S, Fresh, Step, Sum> {
    fn round(&mut self, steps: usize) -> Duration {
        let (batches, steps) = if self.fresh.is_some() { (steps, 1) } else { (1, steps) };
        let mut total = Duration::ZERO;
        for _ in 0..batches {
            if let Some(fresh) = &self.fresh {
                // The old one goes first. The allocator sorts what was freed when it is next asked, which must not be on the clock.
                self.state = None;
                self.state = Some(fresh());
            }
            let state = self.state.as_mut().expect("there is always one");
            let started = Instant::now();
            for _ in 0..steps {
                (self.step)(black_box(&mut *state));
            }
            total += started.elapsed();
        }
        total
    }

    fn checksum(&mut self) -> u64 {
        self.state.as_mut().map_or(0, &mut self.checksum)
    }
}

/// A workload whose step says how much of its time counts.
struct SelfTimed<S, Step, Sum> {
    state: S,
    step: Step,
    checksum: Sum,
}

impl<S, Step: FnMut(&mut S) -> Duration, Sum: FnMut(&mut S) -> u64> Workload for SelfTimed<S, Step, Sum> {
    fn round(&mut self, steps: usize) -> Duration {
        (0..steps).map(|_| (self.step)(black_box(&mut self.state))).sum()
    }

    fn checksum(&mut self) -> u64 {
        (self.checksum)(&mut self.state)
    }
}

impl Library {
    /// An entrant that repeats `step` on `state`.
    pub fn enter<S: 'static>(
        self,
        api: &'static str,
        state: S,
        step: impl FnMut(&mut S) + 'static,
        checksum: impl FnMut(&mut S) -> u64 + 'static,
    ) -> Entrant {
        Entrant {
            library: self,
            api,
            method: Method::Usual,
            workload: Box::new(Parts { state: Some(state), fresh: None::<fn() -> S>, step, checksum }),
        }
    }

    /// An entrant whose `step` has work that is off the clock, and so gives the time of the rest.
    pub fn enter_timing_itself<S: 'static>(
        self,
        api: &'static str,
        state: S,
        step: impl FnMut(&mut S) -> Duration + 'static,
        checksum: impl FnMut(&mut S) -> u64 + 'static,
    ) -> Entrant {
        Entrant { library: self, api, method: Method::Usual, workload: Box::new(SelfTimed { state, step, checksum }) }
    }

    /// An entrant whose every `step` gets a new state, which is made and dropped off the clock.
    pub fn enter_afresh<S: 'static>(
        self,
        api: &'static str,
        fresh: impl Fn() -> S + 'static,
        step: impl FnMut(&mut S) + 'static,
        checksum: impl FnMut(&mut S) -> u64 + 'static,
    ) -> Entrant {
        Entrant {
            library: self,
            api,
            method: Method::Usual,
            workload: Box::new(Parts { state: None, fresh: Some(fresh), step, checksum }),
        }
    }
}

/// # Panics
/// If the entrants do not end with equal checksums.
pub fn run(row: &Row) -> Results {
    let steps = row.steps.div_ceil(SLOWDOWN);
    let mut entrants = (row.entrants)();
    let mut rounds = vec![Vec::new(); entrants.len()];
    for round in 0..WARM_UP_ROUNDS + ROUNDS {
        // Each round starts one further on, so that nobody always follows the same rival.
        for index in (0..entrants.len()).map(|turn| (turn + round) % rounds.len()).collect::<Vec<_>>() {
            let took = entrants[index].workload.round(steps);
            rounds[index].extend((round >= WARM_UP_ROUNDS).then_some(took));
        }
    }
    let sums: Vec<_> =
        entrants.iter_mut().map(|entrant| (entrant.library, entrant.api, entrant.workload.checksum())).collect();
    assert!(sums.iter().all(|sum| sum.2 == sums[0].2 && sum.2 != 0), "`{}`: the checksums differ: {sums:#?}", row.name);

    let figures = entrants.iter().zip(rounds).map(|(&Entrant { library, api, method, .. }, mut rounds)| {
        rounds.sort();
        Figure { library, api, method, cost: rounds[ROUNDS / 2].as_nanos() as f64 / steps as f64 / row.per }
    });
    let target = if cfg!(debug_assertions) { Target::in_debug(row.name) } else { row.target };
    Results { name: row.name, unit: row.unit, target, figures: figures.collect() }
}
