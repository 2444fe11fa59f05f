//! When each system that asks what has changed last ran. The world knows them all, so that a snapshot can.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::storage::metadata::Tick;

/// A system's name, and its tick. Systems of one name go by their order.
pub(crate) type LastRunRecord = (Cow<'static, str>, Tick);

/// A function's share of its tick, or nothing if it never asks.
#[derive(Default)]
pub(super) struct LastRun(Option<Arc<AtomicU64>>);

impl LastRun {
    #[inline]
    pub(super) fn get(&self) -> Tick {
        self.0.as_ref().map_or(0, |tick| tick.load(Relaxed))
    }

    #[inline]
    pub(super) fn set(&self, now: impl FnOnce() -> Tick) {
        if let Some(tick) = &self.0 {
            tick.store(now(), Relaxed);
        }
    }
}

struct Place {
    name: Cow<'static, str>,
    tick: Arc<AtomicU64>,
    /// Whether it has been restored ahead of its system.
    waits: bool,
}

impl Place {
    fn is_held(&self) -> bool {
        Arc::strong_count(&self.tick) > 1
    }
}

#[derive(Default)]
pub(crate) struct LastRuns(Vec<Place>);

impl LastRuns {
    pub(super) fn claim(&mut self, name: &'static str, is_needed: bool) -> LastRun {
        LastRun(is_needed.then(|| {
            let index = self.0.iter().position(|place| place.name == name && !place.is_held()).unwrap_or_else(|| {
                self.0.push(Place { name: name.into(), tick: Arc::default(), waits: false });
                self.0.len() - 1
            });
            let place = &mut self.0[index];
            if !std::mem::take(&mut place.waits) {
                place.tick.store(0, Relaxed);
            }
            place.tick.clone()
        }))
    }

    pub(crate) fn export(&self) -> impl Iterator<Item = LastRunRecord> {
        self.0.iter().map(|place| {
            (place.name.clone(), if place.is_held() || place.waits { place.tick.load(Relaxed) } else { 0 })
        })
    }

    /// A system that is not among `records` counts as never having run.
    pub(crate) fn import(&mut self, records: &[LastRunRecord]) {
        for (index, (name, tick)) in records.iter().enumerate() {
            match self.0[index..].iter().position(|place| place.name == *name) {
                Some(offset) => self.0[index..=index + offset].rotate_right(1),
                None => self.0.insert(index, Place { name: name.clone(), tick: Arc::default(), waits: false }),
            }
            self.0[index].tick.store(*tick, Relaxed);
            self.0[index].waits = !self.0[index].is_held();
        }
        self.0.extract_if(records.len().., |place| !place.is_held()).for_each(drop);
        self.0[records.len()..].iter().for_each(|place| place.tick.store(0, Relaxed));
    }
}
