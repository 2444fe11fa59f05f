//! The list of ready systems from which the calling thread and its helpers take their work.
//!
//! A system is ready once all that it waits for have finished. Helpers never wait for work: they
//! leave when there is none, and are called again when there is, so the pool stays free for loops.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon_core::Scope;

use super::costs::Costs;
use crate::schedule::graph::Graph;
use crate::schedule::scheduled::{Pass, ScheduledSystem};
use crate::system::param::source::SystemEnv;
use crate::util::panics::Panics;
use crate::world::cell::WorldCell;
use crate::world::state::World;

/// How long one system must hold up the others before a watching helper joins in.
const PATIENCE: Duration = Duration::from_millis(1);

thread_local! {
    /// A thread that waits for its system's loop picks up other tasks of the pool. It must not start
    /// a system on top of its own, which may be holding a lock that the new one wants.
    static IN_SYSTEM: Cell<bool> = const { Cell::new(false) };
}

/// When helpers start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    AtOnce,
    IfStuck,
}

struct Board<'a> {
    graph: &'a Graph,
    env: SystemEnv<'a>,
    pass: Pass<'a>,
    state: Mutex<State<'a>>,
    /// Signalled when the caller may have work, and when all is done.
    changed: Condvar,
}

struct State<'a> {
    /// Each is taken out when it starts.
    slots: Vec<Option<&'a mut ScheduledSystem>>,
    waiting: Vec<usize>,
    ready: BTreeSet<usize>,
    ready_for_caller: BTreeSet<usize>,
    running: usize,
    unfinished: usize,
    /// How many more helpers may be called now.
    spare_helpers: usize,
    caller_is_waiting: bool,
    costs: &'a mut Costs,
    panics: Panics,
}

/// Runs `slots`, whose graph is `graph`. After a panic, no more are started.
pub(super) fn run(
    graph: &Graph,
    slots: &mut [ScheduledSystem],
    world: &mut World,
    pass: Pass<'_>,
    start: Start,
    costs: &mut Costs,
) {
    assert!(slots.iter().all(|slot| slot.system.belongs_to(world)));
    let helpers = pass.workers.threads() - 1;
    let mut state = State {
        waiting: graph.waits_for.iter().map(Vec::len).collect(),
        ready: BTreeSet::new(),
        ready_for_caller: BTreeSet::new(),
        running: 0,
        unfinished: slots.len(),
        slots: slots.iter_mut().map(Some).collect(),
        spare_helpers: if start == Start::AtOnce { helpers } else { 0 },
        caller_is_waiting: false,
        costs,
        panics: Panics::default(),
    };
    for index in (0..graph.waits_for.len()).filter(|&index| graph.waits_for[index].is_empty()) {
        state.make_ready(index);
    }
    let env = SystemEnv { world: WorldCell::new(world), time: pass.now, workers: pass.workers, input: pass.non_sends };
    let board = Board { graph, env, pass, state: Mutex::new(state), changed: Condvar::new() };
    pass.workers.scope(|scope| {
        if start == Start::IfStuck {
            scope.spawn(|scope| board.watch(scope, helpers));
        }
        board.lead(scope);
    });
    board.state.into_inner().unwrap_or_else(PoisonError::into_inner).panics.resume();
}

impl State<'_> {
    fn make_ready(&mut self, index: usize) {
        let pinned = self.slots[index].as_ref().is_some_and(|slot| slot.main_thread);
        if pinned { &mut self.ready_for_caller } else { &mut self.ready }.insert(index);
    }
}

impl<'a> Board<'a> {
    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The calling thread's part, which lasts until every system has finished.
    fn lead<'s>(&'s self, scope: &Scope<'s>) {
        let mut state = self.lock();
        while state.unfinished > 0 {
            if let Some(index) = state.ready_for_caller.pop_first().or_else(|| state.ready.pop_first()) {
                state = self.work_on(index, state, scope);
            } else {
                state.caller_is_waiting = true;
                state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.caller_is_waiting = false;
            }
        }
    }

    fn help<'s>(&'s self, scope: &Scope<'s>) {
        let mut state = self.lock();
        while let Some(index) = (!IN_SYSTEM.get()).then(|| state.ready.pop_first()).flatten() {
            state = self.work_on(index, state, scope);
        }
        state.spare_helpers += 1;
    }

    /// Lets the helpers in if a system runs for longer than [`PATIENCE`].
    fn watch<'s>(&'s self, scope: &Scope<'s>, helpers: usize) {
        let mut state = self.lock();
        while state.unfinished > 0 {
            let (before, was_running) = (state.unfinished, state.running > 0);
            let waited = self.changed.wait_timeout_while(state, PATIENCE, |state| state.unfinished > 0);
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
            if was_running && state.unfinished == before {
                state.spare_helpers = helpers - 1;
                drop(state);
                return self.help(scope);
            }
        }
    }

    fn work_on<'s>(
        &'s self,
        index: usize,
        mut state: MutexGuard<'s, State<'a>>,
        scope: &Scope<'s>,
    ) -> MutexGuard<'s, State<'a>> {
        let slot = state.slots[index].take().expect("a system is ready once");
        if slot.is_due(self.pass.number) && !state.panics.any() {
            for _ in 0..state.spare_helpers.min(state.ready.len()) {
                state.spare_helpers -= 1;
                scope.spawn(|scope| self.help(scope));
            }
            state.running += 1;
            drop(state);

            let (mut panics, time, started) =
                (Panics::default(), slot.time(self.pass.now, self.pass.number), Instant::now());
            let was_in_system = IN_SYSTEM.replace(true);
            // SAFETY: `run` checked the world. The graph orders every two systems that conflict,
            // and this one is ready, so none of those that are running conflicts with it.
            let ran = panics.catch(|| unsafe { slot.system.run_beside_others(SystemEnv { time: &time, ..self.env }) });
            IN_SYSTEM.set(was_in_system);
            let took = started.elapsed();

            state = self.lock();
            state.running -= 1;
            state.costs.record(index, (ran == Some(true)).then_some(took));
            state.panics.absorb(panics);
        }
        state.unfinished -= 1;
        for &later in &self.graph.unblocks[index] {
            state.waiting[later] -= 1;
            if state.waiting[later] == 0 {
                state.make_ready(later);
            }
        }
        if state.caller_is_waiting || state.unfinished == 0 {
            self.changed.notify_all();
        }
        state
    }
}
