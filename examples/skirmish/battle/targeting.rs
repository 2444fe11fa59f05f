//! Who shoots at whom. These are links, so nobody has to check whether a target still exists.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::Fight;
use super::field::Field;
use super::position::Position;
use super::units::Side;

/// Each field is emptied when its entity is despawned. A `Via` follows one by its `name`.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Target {
    #[entity_link(name = Enemy)]
    pub enemy: Option<Entity>,
    #[entity_link(name = HurtBy)]
    pub hurt_by: Option<Entity>,
}

/// What the player has told a soldier. One with no order acts alone.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Order {
    Hold(Position),
    /// A bare `Entity` cannot be emptied, so the whole order goes when the enemy does.
    Attack(#[entity_link] Entity),
}

#[system(stage = Fight)]
pub fn choose_target(
    target: &mut Target,
    position: &Position,
    side: &Side,
    order: Option<&Order>,
    units: Query<(Entity, &Position, &Side)>,
    field: Res<Field>,
) {
    if let Some(&Order::Attack(enemy)) = order {
        target.enemy = Some(enemy);
        return;
    }
    let enemies = units.iter().filter(|(.., theirs)| *theirs != side).map(|(enemy, &there, _)| {
        let hidden = if field.has_sight(*position, there) { 0.0 } else { 5.0 };
        // Some loyalty to the present target stops a unit dithering between two.
        let loyalty = if target.enemy == Some(enemy) { 1.0 } else { 0.0 };
        (enemy, position.distance(there) + hidden - loyalty)
    });
    target.enemy = enemies.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(enemy, _)| enemy);
}
