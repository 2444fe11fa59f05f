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
            last_observer: "",
        }
    }
}
