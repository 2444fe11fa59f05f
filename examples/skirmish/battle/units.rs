//! What every fighter has. The values come from `templates/units.json`.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::movement::{Legs, Tactics};
use super::position::Position;
use super::targeting::Target;
use super::weapons::Equipment;

/// Makes an entity a fighter. A template that lacks one of these requirements is refused when it is read.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(index)]
#[required(Name, Look, Health, Tactics, Equipment, Position = default, Legs = default, Target = default)]
pub enum Side {
    Squad,
    Aliens,
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Name(pub String);

#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Look {
    pub glyph: char,
    /// One of the terminal's 256.
    pub colour: u8,
}

#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Health {
    pub max: u16,
    pub lost: u16,
}

impl Health {
    pub fn left(&self) -> u16 {
        self.max.saturating_sub(self.lost)
    }

    pub fn share(&self) -> f32 {
        f32::from(self.left()) / f32::from(self.max.max(1))
    }
}
