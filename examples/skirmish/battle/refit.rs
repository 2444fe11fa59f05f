//! Brings the units on the field up to date with edited templates. A reload alone changes only later spawns.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::movement::Tactics;
use super::units::{Health, Look, Name};
use super::weapons::Weapon;

/// The template that a unit was spawned from.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Origin(pub String);

#[system(manual)]
pub fn refit(
    unit: Entity,
    origin: &Origin,
    health: &mut Health,
    templates: Res<Templates>,
    children: Links<ChildOf>,
    names: Query<&Name>,
    mut commands: Commands,
) {
    let Some(template) = templates.get(&origin.0) else { return };
    health.max = template.get::<Health>().map_or(health.max, |new| new.max);
    if let (Some(&look), Some(&tactics)) = (template.get::<Look>(), template.get::<Tactics>()) {
        commands.insert(unit, (look, tactics));
    }
    for child in children.sources(unit) {
        let namesake = template.children().find(|(_, its)| its.get::<Name>() == names.get(child).ok());
        if let Some(&weapon) = namesake.and_then(|(_, its)| its.get::<Weapon>()) {
            commands.insert(child, weapon);
        }
    }
}
