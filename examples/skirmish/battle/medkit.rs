//! A piece of equipment that works by itself, on a family.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::Fight;
use super::effects::Mark;
use super::position::Position;
use super::units::{Health, Side};
use super::wounds::{Wounded, suffer};

#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Medkit {
    /// `@owner` in the template.
    #[entity_link]
    carrier: Entity,
    range: f32,
    heals: u16,
    reload: u16,
    #[serde(default)]
    wait: u16,
}

#[behaviour(stage = Fight, after = suffer)]
impl Medkit {
    fn on_update(
        &mut self,
        carrier: Via<Medkit, (&Position, &Side)>,
        mut wounded: Query<(&Position, &Side, &mut Health), In<Wounded>>,
        mut commands: Commands,
    ) {
        self.wait = self.wait.saturating_sub(1);
        let (0, (here, ours)) = (self.wait, *carrier) else { return };
        let near = wounded.iter_mut().filter(|(there, side, _)| *side == ours && here.distance(**there) <= self.range);
        if let Some((&there, _, health)) = near.min_by_key(|(.., health)| health.left()) {
            health.lost = health.lost.saturating_sub(self.heals);
            self.wait = self.reload;
            commands.spawn(Mark::flash(there, 28));
        }
    }
}
