//! The tick at which each function that uses `Added` or `Changed` last ran.
//!
//! The function and the world share that tick, so that a snapshot or a save can store and restore it. Those know a
//! function only by its name, and tell functions of one name apart by their order.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::storage::metadata::Tick;

/// A function's name, and the tick at which it last ran.
pub(crate) type LastRunRecord = (Cow<'static, str>, Tick);

/// A function's handle to its tick. It is empty for a function that never asks what has changed.
#[derive(Default)]
pub(super) struct LastRun(Option<Arc<AtomicU64>>);

impl LastRun {
    #[inline]
    pub(super) fn get(&self) -> Tick {
        self.0.as_ref().map_or(0, |tick| tick.load(Relaxed))
    }

    /// Stores the tick that `now` gives. `now` is not called if the handle is empty.
    #[inline]
    pub(super) fn set(&self, now: impl FnOnce() -> Tick) {
        if let Some(tick) = &self.0 {
            tick.store(now(), Relaxed);
        }
    }
}

/// The world's side of one function's tick.
struct SharedTick {
    name: Cow<'static, str>,
    tick: Arc<AtomicU64>,
    /// Whether it was restored while no function had it. The next function to take it keeps the restored tick.
    awaits_function: bool,
}

impl SharedTick {
    fn new(name: Cow<'static, str>) -> Self {
        Self { name, tick: Arc::default(), awaits_function: false }
    }

    /// Whether a function has a [`LastRun`] for it.
    fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.tick) > 1
    }
}

/// The ticks of all such functions in a world.
#[derive(Default)]
pub(crate) struct LastRuns(Vec<SharedTick>);

impl LastRuns {
    /// The handle for a new function, which is empty unless it `reads_stamps`. It takes the first unused tick of its
    /// name, or a new one.
    pub(super) fn register(&mut self, name: &'static str, reads_stamps: bool) -> LastRun {
        if !reads_stamps {
            return LastRun(None);
        }
        let index = self.0.iter().position(|shared| shared.name == name && !shared.is_in_use()).unwrap_or_else(|| {
            self.0.push(SharedTick::new(name.into()));
            self.0.len() - 1
        });
        let shared = &mut self.0[index];
        if !shared.awaits_function {
            shared.tick.store(0, Relaxed);
        }
        shared.awaits_function = false;
        LastRun(Some(shared.tick.clone()))
    }

    /// Each name and tick. The tick is 0 for a function that is gone.
    pub(crate) fn export(&self) -> impl Iterator<Item = LastRunRecord> {
        self.0.iter().map(|shared| {
            let tick = if shared.is_in_use() || shared.awaits_function { shared.tick.load(Relaxed) } else { 0 };
            (shared.name.clone(), tick)
        })
    }

    /// Sets the ticks to what `export` gave. A function that is not among `records` counts as never having run.
    pub(crate) fn import(&mut self, records: &[LastRunRecord]) {
        // Each record's tick is moved to the record's own index, or is made there.
        for (index, (name, tick)) in records.iter().enumerate() {
            match self.0[index..].iter().position(|shared| shared.name == *name) {
                Some(offset) => self.0[index..=index + offset].rotate_right(1),
                None => self.0.insert(index, SharedTick::new(name.clone())),
            }
            let shared = &mut self.0[index];
            shared.tick.store(*tick, Relaxed);
            shared.awaits_function = !shared.is_in_use();
        }
        // The rest have no record. Those that are unused are dropped, and the others are reset.
        self.0.extract_if(records.len().., |shared| !shared.is_in_use()).for_each(drop);
        for shared in &self.0[records.len()..] {
            shared.tick.store(0, Relaxed);
        }
    }
}
