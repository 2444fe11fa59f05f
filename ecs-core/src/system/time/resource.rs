//! The time as a system sees it.
//!
//! The schedule writes the `Time` resource, and no system can take it as `ResMut`. A system with a `rate` is given a
//! `Time` of its own, which describes its fixed step.

use std::time::Duration;

use super::rate::Rate;
use crate::check::signature::BAD_RATE;
use crate::component::link_fields::LinkFields;
use crate::component::optional_traits::SaveOptions;
use crate::component::resource::{Resource, ResourceInfo};
use crate::component::type_set::key::{Key, hash};
use crate::util::type_cache::IdCell;
use crate::world::state::World;

/// The frame that a schedule is running, or, for a system or a stage with a `rate`, its fixed step.
///
/// Systems take it as `Res<Time>`. Between frames it is a resource that shows the last one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Time {
    delta: Duration,
    // Converted once here, so that a system's loop only has to load them.
    delta_secs: f32,
    delta_secs_f64: f64,
    elapsed: Duration,
    frame: u64,
    /// The schedule's own `elapsed`, which a fixed step lags behind.
    clock: Duration,
}

impl LinkFields<ResourceInfo> for Time {}

impl Resource for Time {
    const TYPE_KEY: Key = Key { immutable: true, ..Key::new(hash("ecs_core::Time"), "Time") };

    // It is not stored as a resource, since snapshots and saves store the clocks.
    const SAVE_OPTIONS: SaveOptions = SaveOptions { transient: true, ..SaveOptions::named("Time") };

    fn id_cell() -> Option<&'static IdCell<Self, ResourceInfo>> {
        static ID: IdCell<Time, ResourceInfo> = IdCell::new();
        Some(&ID)
    }
}

impl Time {
    /// The time for a function that runs outside a schedule: that of the world's last frame.
    #[inline]
    pub(crate) fn of(world: &World) -> Self {
        world.resource().copied().unwrap_or_default()
    }

    /// The frame after this one.
    pub(crate) fn advanced(&self, delta: Duration) -> Self {
        Self::of_frame(self.frame + 1, self.elapsed.saturating_add(delta), delta)
    }

    pub(crate) fn of_frame(frame: u64, elapsed: Duration, delta: Duration) -> Self {
        let secs = delta.as_secs_f64();
        Self { delta, delta_secs: secs as f32, delta_secs_f64: secs, elapsed, frame, clock: elapsed }
    }

    /// The time for run number `run` of a system with this `rate`, which falls within this frame.
    pub(crate) fn fixed_step(&self, rate: Rate, run: u128) -> Self {
        let secs = rate.step_secs();
        Self {
            delta: rate.time_of(1),
            delta_secs: secs as f32,
            delta_secs_f64: secs,
            elapsed: rate.time_of(run),
            frame: run as u64,
            clock: self.clock,
        }
    }

    /// The same time, with nothing left of the frame that it falls in, not even for [`overstep`](Self::overstep).
    pub(crate) fn on_its_own(self) -> Self {
        // `elapsed` is rounded, and may be just short of the moment at which the step is due.
        Self { clock: self.elapsed.saturating_add(Duration::from_nanos(1)), ..self }
    }

    /// The length of this frame or step.
    #[inline]
    pub fn delta(&self) -> Duration {
        self.delta
    }

    /// [`delta`](Self::delta) in seconds.
    #[inline]
    pub fn delta_secs(&self) -> f32 {
        self.delta_secs
    }

    /// [`delta`](Self::delta) in seconds.
    #[inline]
    pub fn delta_secs_f64(&self) -> f64 {
        self.delta_secs_f64
    }

    /// The time from the schedule's start to the end of this frame or step.
    #[inline]
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// [`elapsed`](Self::elapsed) in seconds.
    #[inline]
    pub fn elapsed_secs(&self) -> f32 {
        self.elapsed.as_secs_f32()
    }

    /// The number of this frame or step. The first is 1.
    #[inline]
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// How far the schedule's clock is between two runs of a system or a stage with this `rate`, in
    /// `0.0..1.0`. Drawing code blends the last two steps by it.
    ///
    /// # Panics
    /// If `#[system]` would refuse the rate.
    #[track_caller]
    pub fn overstep(&self, rate: impl Into<f64>) -> f32 {
        Rate::new(rate.into()).expect(BAD_RATE).overstep(self.clock)
    }
}
