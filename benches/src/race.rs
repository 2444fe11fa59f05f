//! Runs the entrants of a row in turns, so that a slow moment of the machine falls on them all.

use std::hint::black_box;
use std::time::{Duration, Instant};

const WARM_UP_ROUNDS: usize = 2;
const ROUNDS: usize = 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    Ours,
    Plain,
    Hecs,
    Bevy,
    Sparsey,
    Shipyard,
}

const COLUMNS: [Library; 6] =
    [Library::Ours, Library::Plain, Library::Hecs, Library::Bevy, Library::Sparsey, Library::Shipyard];
const PEERS: &[Library] = COLUMNS.split_at(2).1;

pub struct Row {
    pub name: &'static str,
    pub unit: &'static str,
    /// What the time of one step is divided by, in nanoseconds, to get `unit`.
    pub per: f64,
    /// Steps in a round.
    pub steps: usize,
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
    workload: Box<dyn Workload>,
}

struct Parts<S, Reset, Step, Sum> {
    state: S,
    reset: Option<Reset>,
    step: Step,
    checksum: Sum,
}

impl<S, Reset: FnMut(&mut S), Step: FnMut(&mut S), Sum: FnMut(&mut S) -> u64> Workload for Parts<S, Reset, Step, Sum> {
    fn round(&mut self, steps: usize) -> Duration {
        let (batches, steps) = if self.reset.is_some() { (steps, 1) } else { (1, steps) };
        let mut total = Duration::ZERO;
        for _ in 0..batches {
            self.reset.iter_mut().for_each(|reset| reset(&mut self.state));
            let started = Instant::now();
            for _ in 0..steps {
                (self.step)(black_box(&mut self.state));
            }
            total += started.elapsed();
        }
        total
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
        Entrant { library: self, api, workload: Box::new(Parts { state, reset: None::<fn(&mut S)>, step, checksum }) }
    }

    /// An entrant whose every `step` gets a new state, which is made and dropped off the clock.
    pub fn enter_afresh<S: 'static>(
        self,
        api: &'static str,
        fresh: impl Fn() -> S + 'static,
        step: impl FnMut(&mut S) + 'static,
        checksum: impl FnMut(&mut S) -> u64 + 'static,
    ) -> Entrant {
        let (state, reset) = (fresh(), Some(move |state: &mut S| *state = fresh()));
        Entrant { library: self, api, workload: Box::new(Parts { state, reset, step, checksum }) }
    }
}

pub struct Results {
    row: &'static Row,
    /// Each entrant's median round.
    times: Vec<(Library, &'static str, f64)>,
}

/// # Panics
/// If the entrants do not end with equal checksums.
pub fn run(row: &'static Row) -> Results {
    let mut entrants = (row.entrants)();
    let mut rounds = vec![Vec::new(); entrants.len()];
    for round in 0..WARM_UP_ROUNDS + ROUNDS {
        // Each round starts one further on, so that nobody always follows the same rival.
        for index in (0..entrants.len()).map(|turn| (turn + round) % rounds.len()).collect::<Vec<_>>() {
            let took = entrants[index].workload.round(row.steps);
            rounds[index].extend((round >= WARM_UP_ROUNDS).then_some(took));
        }
    }
    let sums: Vec<_> =
        entrants.iter_mut().map(|entrant| (entrant.library, entrant.api, entrant.workload.checksum())).collect();
    assert!(sums.iter().all(|sum| sum.2 == sums[0].2 && sum.2 != 0), "`{}`: the checksums differ: {sums:#?}", row.name);

    let times = entrants.iter().zip(rounds).map(|(entrant, mut rounds)| {
        rounds.sort();
        (entrant.library, entrant.api, rounds[ROUNDS / 2].as_nanos() as f64 / row.steps as f64 / row.per)
    });
    Results { row, times: times.collect() }
}

pub fn print_heading() {
    println!(
        "| Workload | Unit | ecs-core | Plain | hecs | bevy_ecs | sparsey | shipyard | Against the best peer | Against bevy_ecs |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|--:|--:|");
}

impl Results {
    fn best(&self, libraries: &[Library]) -> Option<f64> {
        self.times.iter().filter(|(library, ..)| libraries.contains(library)).map(|entry| entry.2).reduce(f64::min)
    }

    pub fn print(&self, every_api: bool) {
        let times = COLUMNS.map(|library| self.best(&[library]).map_or_else(String::new, figure));
        let ratios = [PEERS, &[Library::Bevy]].map(|peers| match (self.best(peers), self.best(&[Library::Ours])) {
            (Some(peer), Some(ours)) => format!("{:.2}×", peer / ours),
            _ => String::new(),
        });
        println!("| `{}` | {} | {} | {} |", self.row.name, self.row.unit, times.join(" | "), ratios.join(" | "));
        for (library, api, time) in self.times.iter().filter(|_| every_api) {
            println!("    {:>8}  {library:?}: {api}", figure(*time));
        }
    }
}

/// Three significant digits.
fn figure(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize)
}
