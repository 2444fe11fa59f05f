//! Weapons are entities of their own, children of their bearers. The values come from `templates/weapons.ron`.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::dice::Dice;
use super::field::Field;
use super::movement::walk;
use super::position::Position;
use super::shots::{Impact, Shot};
use super::targeting::{Enemy, Target};
use super::{Fight, Phase};

/// A template fills these with `@` and the name of a child.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
#[required(Position = default)]
pub struct Equipment {
    #[entity_link(name = Wielded)]
    pub weapon: Option<Entity>,
    #[entity_link]
    pub grenades: Vec<Entity>,
}

#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[required(Trigger = default)]
pub struct Weapon {
    pub damage: u16,
    pub range: f32,
    /// The radius of what it hurts, friends too. With 0, it hurts only what it hits.
    pub blast: f32,
    /// In percent.
    pub accuracy: u8,
    /// Shots between reloads.
    pub burst: u8,
    pub reload: u16,
    /// Of its shots, in tiles a frame.
    pub speed: f32,
    pub colour: u8,
}

#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trigger {
    wait: u16,
    fired: u8,
}

impl Weapon {
    pub fn reaches(&self, from: Position, to: Position, field: &Field) -> bool {
        from.distance(to) <= self.range && field.has_sight(from, to)
    }

    fn shot(&self, shooter: Entity, from: Position, to: Position, victim: Option<Entity>) -> Shot {
        let impact = Impact { at: to, victim, shooter: Some(shooter), damage: self.damage, blast: self.blast };
        Shot { from, flown: 0.0, speed: self.speed, colour: self.colour, impact }
    }
}

/// The dice decide now, and the shot then flies to where they said.
#[system(stage = Fight, after = walk, in_state = (Phase::Lull, Phase::Assault))]
pub fn fire(
    unit: Entity,
    &from: &Position,
    target: &Target,
    enemy: Option<Via<Enemy, &Position>>,
    mut wielded: Via<Wielded, (&Weapon, &mut Trigger)>,
    field: Res<Field>,
    mut dice: ResMut<Dice>,
    mut commands: Commands,
) {
    let (weapon, trigger) = &mut *wielded;
    trigger.wait = trigger.wait.saturating_sub(1);
    let Some(&to) = enemy.as_deref().copied() else { return };
    if trigger.wait > 0 || !weapon.reaches(from, to, &field) {
        return;
    }
    trigger.fired = (trigger.fired + 1) % weapon.burst.max(1);
    trigger.wait = if trigger.fired == 0 { weapon.reload } else { 3 };

    commands.spawn(match field.shelter(to, from) {
        Some((piece, there)) if dice.chance(55) => weapon.shot(unit, from, there, Some(piece)),
        _ if dice.chance(weapon.accuracy) => weapon.shot(unit, from, to, target.enemy),
        _ => weapon.shot(unit, from, to.neighbours()[dice.roll(0..8) as usize], None),
    });
}

#[behaviour]
impl Equipment {
    /// Lobs a grenade, over walls too. Despawning it is what takes it off the list.
    #[action]
    pub fn throw(
        &self,
        unit: Entity,
        position: &Position,
        #[arg] to: Position,
        weapons: Query<&Weapon>,
        mut commands: Commands,
    ) -> Result<(), &'static str> {
        let &grenade = self.grenades.last().ok_or("No grenades left.")?;
        let weapon = weapons.get(grenade).map_err(|_| "That grenade is no weapon.")?;
        if position.distance(to) > weapon.range {
            return Err("Too far to throw.");
        }
        commands.spawn(weapon.shot(unit, *position, to, None));
        commands.despawn(grenade);
        Ok(())
    }
}
