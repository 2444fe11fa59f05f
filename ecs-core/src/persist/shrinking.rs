//! `World::shrink_to_fit`, which reaches the buffers of every layer.

use super::snapshot::ResourcesAndEvents;
use crate::system::event::queue::EventQueue;
use crate::world::state::World;

impl World {
    /// Gives back the memory that a burst of entities, commands or events has left, and forgets the free slots above the
    /// highest living entity. Saves, snapshots and checksums then cost what is alive, and the slots below that one.
    ///
    /// A dead id stays dead. It changes the ids to come, and so the checksum: peers in lockstep must call it at the same
    /// point. Nothing else changes. A schedule gives back its own buffers at its next frame.
    ///
    /// ```
    /// # use ecs_core::prelude::*;
    /// let mut world = World::new();
    /// let sparks: Vec<_> = world.spawn_batch([(); 1000]).collect();
    /// sparks.iter().try_for_each(|&spark| world.despawn(spark))?;
    ///
    /// world.shrink_to_fit();
    /// assert_eq!(world.spawn(()).slot(), 0);
    /// assert!(!world.is_alive(sparks[0]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn shrink_to_fit(&mut self) {
        self.shrink_contents();
        self.shrink_one_off_systems();
        self.attachment_mut::<EventQueue>().shrink_to_fit();
        *self.attachment_mut() = ResourcesAndEvents::default();
    }
}
