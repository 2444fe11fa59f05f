//! Shots in flight: a behaviour that sends an event when it lands.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::Fight;
use super::position::Position;
use super::weapons::fire;

#[derive(Event, EntityLinks, Clone, Debug, Serialize, Deserialize)]
pub struct Impact {
    pub at: Position,
    /// `None` for a miss, or once something else has killed it.
    #[entity_link]
    pub victim: Option<Entity>,
    #[entity_link]
    pub shooter: Option<Entity>,
    pub damage: u16,
    pub blast: f32,
}

#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Shot {
    pub from: Position,
    pub flown: f32,
    pub speed: f32,
    pub colour: u8,
    #[entity_link]
    pub impact: Impact,
}

#[behaviour(stage = Fight, after = fire)]
impl Shot {
    fn on_update(&mut self, entity: Entity, mut impacts: EventWriter<Impact>, mut commands: Commands) {
        // Even a weapon whose template gives no speed must land its shots.
        self.flown += self.speed.max(0.1);
        if self.flown >= self.from.distance(self.impact.at) {
            impacts.send(self.impact.clone());
            commands.despawn(entity);
        }
    }
}
