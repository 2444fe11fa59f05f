//! The state of a *cascade*: observers whose commands and writes set off more observers.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::commands::CommandBuffer;

pub(crate) struct Cascade<W: 'static> {
    /// The commands that observers and hooks have issued.
    pub(crate) queue: CommandBuffer<W>,
    /// Set while a call further up the stack is applying them. It is shared, so that it can be
    /// cleared even if a command has swapped the world for another.
    pub(crate) draining: Arc<AtomicBool>,
    pub(crate) max_generations: usize,
    /// Whether an entity has died outside a sync, as when a link that is born dead despawns its source.
    pub(crate) owes_sync: bool,
    /// How many observers and hooks are running. While one is, a change may be half made.
    pub(crate) observers_running: u32,
    /// Whether a restore or a load is under way.
    pub(crate) is_importing: bool,
    /// The observer that ran last, to be named if the cascade is cut.
    pub(crate) last_observer: &'static str,
}

impl<W> Default for Cascade<W> {
    fn default() -> Self {
        Self {
            queue: CommandBuffer::default(),
            draining: Arc::default(),
            max_generations: 100_000,
            owes_sync: false,
            observers_running: 0,
            is_importing: false,
            last_observer: "",
        }
    }
}

/// How many commands or events a generation may have, if the first had so many. A chain that multiplies would exhaust memory
/// long before `max_cascade`.
pub(crate) fn widest_generation(first: usize) -> usize {
    const MAX_GROWTH: usize = 64;
    const LEAST_BREADTH: usize = 1 << 15;
    first.max(LEAST_BREADTH).saturating_mul(MAX_GROWTH)
}
