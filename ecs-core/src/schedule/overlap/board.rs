//! Runs a group of systems on several threads, each as soon as the graph allows.
//!
//! A system is *ready* once all that it waits for have finished. The calling thread and its *helpers*, which are tasks
//! of the pool, take ready systems from one shared *board*. The graph orders every two systems that conflict, so those
//! that are running never do.
//!
//! A helper that finds nothing ready ends, and another is spawned when there is work again. That keeps the pool free
//! for the systems' own parallel loops. The caller takes whatever is ready, so it never waits for a helper to begin.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::costs::Costs;
use crate::schedule::graph::Graph;
use crate::schedule::scheduled::{Pass, ScheduledSystem};
use crate::system::param::source::SystemEnv;
use crate::util::panics::Panics;
use crate::util::workers::scope::Scope;
use crate::world::cell::WorldCell;
use crate::world::state::World;

/// Under [`StartHelpers::AfterLongSystem`], how long a system must hold up the others before the helpers start.
const LONG_SYSTEM: Duration = Duration::from_millis(1);

thread_local! {
    /// Whether this thread is inside a system. A thread whose system waits for rayon picks up other tasks
    /// of the pool, helpers included. It must not start a second system then, since the first may be holding a lock
    /// that the second wants.
    static IN_SYSTEM: Cell<bool> = const { Cell::new(false) };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StartHelpers {
    AtOnce,
    /// Only if a system runs for [`LONG_SYSTEM`] while none finishes.
    AfterLongSystem,
}

/// What the threads share during one run of a group.
struct Executor<'a> {
    graph: &'a Graph,
    env: SystemEnv<'a>,
    board: Mutex<Board<'a>>,
    /// Signalled when the calling thread may have work, and when every system has finished.
    changed: Condvar,
}

/// How far the run has got. Systems are known by their index in the group.
struct Board<'a> {
    /// Each is taken out by the thread that runs it.
    systems: Vec<Option<&'a mut ScheduledSystem>>,
    /// For each system, how many of those that it waits for have not finished.
    blockers: Vec<usize>,
    /// Ready systems that any thread may take.
    ready: BTreeSet<usize>,
    /// Ready systems that must run on the calling thread.
    ready_for_caller: BTreeSet<usize>,
    running: usize,
    unfinished: usize,
    /// How many more helpers may be spawned now.
    spare_helpers: usize,
    caller_is_waiting: bool,
    costs: &'a mut Costs,
    panics: Panics,
}

/// Runs those of `systems` that are due, and records their times in `costs`. After a panic, no more are started.
///
/// # Panics
/// If `graph` was not made from `systems`, or one of them takes `&mut World` or belongs to another world.
pub(super) fn run(
    graph: &Graph,
    systems: &mut [ScheduledSystem],
    world: &mut World,
    pass: Pass<'_>,
    start: StartHelpers,
    costs: &mut Costs,
) {
    assert!(graph.can_run_in_parallel(systems));
    assert!(systems.iter().all(|scheduled| scheduled.system.belongs_to(world)));
    let helpers = pass.workers.threads() - 1;
    let spare_helpers = if start == StartHelpers::AtOnce { helpers } else { 0 };
    let board = Mutex::new(Board::new(graph, systems, spare_helpers, costs));
    let env = SystemEnv { world: WorldCell::new(world), time: pass.time, workers: pass.workers, input: pass.non_sends };
    let executor = Executor { graph, env, board, changed: Condvar::new() };
    // Until it has seen a long system, the watcher is the only helper.
    let needs_watcher = AtomicBool::new(start == StartHelpers::AfterLongSystem);
    let help = |scope: &Scope<'_>| {
        if needs_watcher.swap(false, Relaxed) {
            executor.watch_for_long_system(scope, helpers);
        } else {
            executor.work_as_helper(scope);
        }
    };
    pass.workers.scope(&help, |scope| {
        if start == StartHelpers::AfterLongSystem {
            scope.ask_for_help();
        }
        executor.work_as_caller(scope);
    });
    executor.board.into_inner().unwrap_or_else(PoisonError::into_inner).panics.resume();
}

impl<'a> Board<'a> {
    fn new(graph: &Graph, systems: &'a mut [ScheduledSystem], spare_helpers: usize, costs: &'a mut Costs) -> Self {
        let mut board = Self {
            blockers: (0..systems.len()).map(|index| graph.waits_for(index).len()).collect(),
            ready: BTreeSet::new(),
            ready_for_caller: BTreeSet::new(),
            running: 0,
            unfinished: systems.len(),
            systems: systems.iter_mut().map(Some).collect(),
            spare_helpers,
            caller_is_waiting: false,
            costs,
            panics: Panics::default(),
        };
        for index in 0..board.systems.len() {
            if board.blockers[index] == 0 {
                board.make_ready(index);
            }
        }
        board
    }

    fn make_ready(&mut self, index: usize) {
        if self.systems[index].as_ref().is_some_and(|scheduled| scheduled.main_thread) {
            self.ready_for_caller.insert(index);
        } else {
            self.ready.insert(index);
        }
    }

    /// Asks for a helper for each ready system, as far as there are helpers to spare.
    fn ask_for_helpers(&mut self, scope: &Scope<'_>) {
        for _ in 0..self.spare_helpers.min(self.ready.len()) {
            self.spare_helpers -= 1;
            scope.ask_for_help();
        }
    }

    /// Notes that a system has run or was skipped, and makes ready those that were waiting only for it.
    fn finish(&mut self, index: usize, graph: &Graph) {
        self.unfinished -= 1;
        for &later in graph.unblocks(index) {
            self.blockers[later] -= 1;
            if self.blockers[later] == 0 {
                self.make_ready(later);
            }
        }
    }
}

impl<'a> Executor<'a> {
    fn lock(&self) -> MutexGuard<'_, Board<'a>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs ready systems, and sleeps while there are none, until every system has finished.
    fn work_as_caller(&self, scope: &Scope<'_>) {
        let mut board = self.lock();
        while board.unfinished > 0 {
            if let Some(index) = board.ready_for_caller.pop_first().or_else(|| board.ready.pop_first()) {
                // SAFETY: `index` has just been taken from a list of ready systems.
                board = unsafe { self.run_system(index, board, scope) };
            } else {
                board.caller_is_waiting = true;
                board = self.changed.wait(board).unwrap_or_else(PoisonError::into_inner);
                board.caller_is_waiting = false;
            }
        }
    }

    /// Runs ready systems until there are none.
    fn work_as_helper(&self, scope: &Scope<'_>) {
        let mut board = self.lock();
        if !IN_SYSTEM.get() {
            while let Some(index) = board.ready.pop_first() {
                // SAFETY: `index` has just been taken from the list of ready systems.
                board = unsafe { self.run_system(index, board, scope) };
            }
        }
        board.spare_helpers += 1;
    }

    /// Sleeps until a system has run for [`LONG_SYSTEM`]. Then it becomes a helper, and lets the others be spawned.
    fn watch_for_long_system(&self, scope: &Scope<'_>, helpers: usize) {
        let mut board = self.lock();
        while board.unfinished > 0 {
            let unfinished_before = board.unfinished;
            let was_running = board.running > 0;
            let waited = self.changed.wait_timeout_while(board, LONG_SYSTEM, |board| board.unfinished > 0);
            board = waited.unwrap_or_else(PoisonError::into_inner).0;
            if was_running && board.unfinished == unfinished_before {
                board.spare_helpers = helpers - 1;
                drop(board);
                return self.work_as_helper(scope);
            }
        }
    }

    /// Runs one system if it is due, with the lock released meanwhile, and marks it as finished.
    ///
    /// # Safety
    /// The system at `index` is ready: all that it waits for have finished.
    unsafe fn run_system<'s>(
        &'s self,
        index: usize,
        mut board: MutexGuard<'s, Board<'a>>,
        scope: &Scope<'_>,
    ) -> MutexGuard<'s, Board<'a>> {
        let scheduled = board.systems[index].take().expect("a system is ready once");
        if scheduled.is_due && !board.panics.any() {
            board.ask_for_helpers(scope);
            board.running += 1;
            drop(board);

            let mut panics = Panics::default();
            let env = SystemEnv { time: scheduled.own_time.as_ref().unwrap_or(self.env.time), ..self.env };
            let started = Instant::now();
            let was_in_system = IN_SYSTEM.replace(true);
            // SAFETY: `run` has asserted that the system is this world's, and that no system here can replace the
            // world. It has also asserted that the graph is that of these systems, so it orders every two that
            // conflict. This one is ready and has not finished, so those that conflict with it have either finished or
            // cannot start.
            let ran = panics.catch(|| unsafe { scheduled.system.run_beside_others(env) });
            IN_SYSTEM.set(was_in_system);
            let took = (ran == Some(true)).then(|| started.elapsed()).inspect(|&took| scheduled.record_duration(took));

            board = self.lock();
            board.running -= 1;
            board.costs.record(index, took);
            board.panics.absorb(panics);
        }
        board.finish(index, self.graph);
        if board.caller_is_waiting || board.unfinished == 0 {
            self.changed.notify_all();
        }
        board
    }
}
