//! Which runs of a system are timed.
//!
//! Reading the clock twice can cost more than a small system. So a slow system is timed in every run, and a quick one only
//! now and then, or while somebody is asking for the times.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// A system that took this long is timed in its next run.
pub(super) const SLOW: Duration = Duration::from_micros(2);

/// Every system is timed in this many frames after the schedule is built, and after each call of `timings`.
const FRAMES_AFTER_REQUEST: u32 = 64;

/// Otherwise every system is timed in one frame of so many.
const SAMPLING_PERIOD: u64 = 256;

/// How many frames are left in which every system is timed.
pub(super) struct TimedFrames(AtomicU32);

impl TimedFrames {
    pub(super) fn new() -> Self {
        Self(FRAMES_AFTER_REQUEST.into())
    }

    pub(super) fn renew(&self) {
        self.0.store(FRAMES_AFTER_REQUEST, Relaxed);
    }

    /// Whether to time every system in this frame.
    #[inline]
    pub(super) fn begin_frame(&mut self, frame: u64) -> bool {
        let left = self.0.get_mut();
        let is_requested = *left > 0;
        *left -= u32::from(is_requested);
        is_requested || frame.is_multiple_of(SAMPLING_PERIOD)
    }
}

/// What `work` gives, and how long it takes. That is zero on the web, where std has no clock.
#[inline]
pub(super) fn timed<R>(work: impl FnOnce() -> R) -> (R, Duration) {
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return (work(), Duration::ZERO);
    }
    let started = Instant::now();
    (work(), started.elapsed())
}
