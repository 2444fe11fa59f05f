//! Lends work to a pool's threads without ever waiting for one to become free.
//!
//! The pool may be busy with the program's own jobs, which may even be waiting for the frame. So a helper is only an
//! offer of help: the caller can do all the work itself. When the caller is done it *closes* the scope, and waits only for
//! the helpers that have begun. One that the pool starts later finds the scope closed, and ends at once.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rayon_core::ThreadPool;

use crate::util::panics::Panics;

/// A pool that stays busy is offered no more helpers than this by one thread, so that they do not pile up.
const MAX_UNSTARTED: usize = 1024;

thread_local! {
    /// How many helpers of this thread's scopes no pool has started yet.
    static UNSTARTED: Arc<AtomicUsize> = Arc::default();
}

#[derive(Default)]
struct Helpers {
    is_closed: bool,
    begun: usize,
    running: usize,
    panics: Panics,
}

/// The part of a scope that a late helper may still reach.
struct Gate {
    helpers: Mutex<Helpers>,
    /// Signalled when a helper begins or ends.
    changed: Condvar,
    unstarted: Arc<AtomicUsize>,
}

impl Gate {
    fn lock(&self) -> MutexGuard<'_, Helpers> {
        self.helpers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What a helper runs. It is given the scope, so that it can ask for more helpers.
type Help<'a> = dyn Fn(&Scope<'_>) + Sync + 'a;

pub(crate) struct Scope<'a> {
    /// `None` for the pool of the present thread, or else the global one.
    pool: Option<&'a ThreadPool>,
    help: &'a Help<'a>,
    gate: Arc<Gate>,
}

/// The address of a scope, which may be used only by a helper that the gate counts as running.
struct ScopeAddress(*const ());

// SAFETY: it stands for a `&Scope`, and a scope is `Sync`.
unsafe impl Send for ScopeAddress {}

impl Scope<'_> {
    /// Runs `lead` on the calling thread. Each helper that it asks for runs `help`, if the pool starts it in time. A
    /// panic in either goes on from here, once no helper is running.
    pub(super) fn run(pool: Option<&ThreadPool>, help: &Help<'_>, lead: impl FnOnce(&Scope<'_>)) {
        let unstarted = UNSTARTED.try_with(Arc::clone).unwrap_or_default();
        let gate = Arc::new(Gate { helpers: Mutex::default(), changed: Condvar::new(), unstarted });
        let scope = Scope { pool, help, gate };
        let mut panics = Panics::default();
        panics.catch(|| lead(&scope));

        let mut helpers = scope.gate.lock();
        helpers.is_closed = true;
        helpers = scope
            .gate
            .changed
            .wait_while(helpers, |helpers| helpers.running > 0)
            .unwrap_or_else(PoisonError::into_inner);
        let of_helpers = std::mem::take(&mut helpers.panics);
        drop(helpers);
        panics.absorb(of_helpers);
        panics.resume();
    }

    /// Whether the pool has started every helper that this thread has asked for, which a busy one has not.
    pub(super) fn pool_keeps_up(&self) -> bool {
        self.gate.unstarted.load(Relaxed) == 0
    }

    /// Asks the pool for one helper.
    pub(crate) fn ask_for_help(&self) {
        if self.gate.unstarted.load(Relaxed) >= MAX_UNSTARTED {
            return;
        }
        self.gate.unstarted.fetch_add(1, Relaxed);
        let (gate, address) = (self.gate.clone(), ScopeAddress(std::ptr::from_ref(self).cast()));
        // SAFETY: the address is that of the scope whose gate this is.
        let helper = move || unsafe { help_if_open(&gate, address) };
        match self.pool {
            Some(pool) => pool.spawn(helper),
            None => rayon_core::spawn(helper),
        }
    }

    /// Sleeps until `count` helpers have begun, for at most `timeout`, and tells whether they have.
    pub(super) fn wait_for_helpers(&self, count: usize, timeout: Duration) -> bool {
        let waited = self.gate.changed.wait_timeout_while(self.gate.lock(), timeout, |helpers| helpers.begun < count);
        waited.unwrap_or_else(PoisonError::into_inner).0.begun >= count
    }
}

/// # Safety
/// `address` is that of the scope which has this gate, and which [`Scope::run`] made.
unsafe fn help_if_open(gate: &Gate, address: ScopeAddress) {
    gate.unstarted.fetch_sub(1, Relaxed);
    let mut helpers = gate.lock();
    if helpers.is_closed {
        return;
    }
    helpers.begun += 1;
    helpers.running += 1;
    drop(helpers);
    gate.changed.notify_all();

    let mut panics = Panics::default();
    panics.catch(|| {
        // SAFETY: the scope was open, and this helper now counts as running. `run` neither returns nor unwinds until no
        // helper does, so the scope and all that it borrows are alive. The reference ends with this call.
        let scope = unsafe { &*address.0.cast::<Scope<'_>>() };
        (scope.help)(scope);
    });
    let mut helpers = gate.lock();
    helpers.running -= 1;
    helpers.panics.absorb(panics);
    gate.changed.notify_all();
}
