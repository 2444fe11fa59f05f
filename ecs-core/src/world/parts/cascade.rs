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
    /// Whether a dead link has despawned its source since the last sync. Any despawn must end with a sync.
    pub(crate) owes_sync: bool,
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
            last_observer: "",
        }
    }
}
