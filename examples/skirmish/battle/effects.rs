//! Marks on the ground that are only there to be seen, and go by themselves.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::position::Position;
use super::units::Look;
use super::{Fight, SECOND};

#[derive(Component, Clone, Debug, Serialize, Deserialize)]
#[required(Position, Look)]
pub struct Fading {
    pub frames: u32,
    /// The colour that it gives its tile.
    pub glow: Option<u8>,
}

#[behaviour(stage = Fight)]
impl Fading {
    fn on_update(&mut self, entity: Entity, mut commands: Deferred) {
        self.frames = self.frames.saturating_sub(1);
        if self.frames == 0 {
            commands.despawn(entity);
        }
    }
}

#[derive(Bundle)]
pub struct Mark(Position, Look, Fading);

impl Mark {
    pub fn flash(tile: Position, glow: u8) -> Self {
        Self(tile, Look { glyph: ' ', colour: glow }, Fading { frames: 5, glow: Some(glow) })
    }

    pub fn flame(tile: Position) -> Self {
        Self(tile, Look { glyph: '*', colour: 228 }, Fading { frames: 10, glow: Some(166) })
    }

    pub fn remains(tile: Position, look: Look) -> Self {
        Self(tile, look, Fading { frames: 40 * SECOND, glow: None })
    }
}
