//! What each kind of entity is born with.

use glam::Vec3;

use super::components::*;
use super::rules::{ARENA, FULL_HEALTH, RELOAD, SPELL_COST, direction, roll};

pub const UNITS: usize = 12_000;

type Looks = (Position, Radius, Bounds, Visible, Sprite);
type Mind = (Slot, Seed, Team, Heading, Facing);
type Body = (Velocity, Speed, Health, Hunger, Stamina);

fn looks(position: Vec3, radius: f32) -> Looks {
    (Position(position), Radius(radius), Bounds(position, position), Visible(false), Sprite(0))
}

pub struct Recruit {
    pub unit: (Looks, Mind, Body),
    pub gear: Option<(Looks, Offset, HealthBar)>,
    /// Each bit gives one optional component.
    pub talents: u32,
}

pub fn recruit(slot: usize, frame: &Frame) -> Recruit {
    let seed = roll(slot as u32, frame.0);
    let mind = (Slot(slot), Seed(seed), Team(slot % 2), Heading(Vec3::X), Facing(Vec3::X));
    let (speed, health) = (Speed(2.0 + (seed % 8) as f32), Health(1 + (roll(seed, 1) % FULL_HEALTH as u32) as i32));
    let body = (Velocity(Vec3::ZERO), speed, health, Hunger(0), Stamina(1.0));
    let position = direction(roll(seed, 2)) * ARENA;
    let gear = roll(seed, 3).is_multiple_of(4).then(|| (looks(position, 0.2), Offset(Vec3::Y), HealthBar(1.0)));
    Recruit { unit: (looks(position, 0.5), mind, body), gear, talents: roll(seed, 4) }
}

pub fn weapon(talents: u32) -> Weapon {
    Weapon((talents >> 8) % RELOAD)
}

pub fn mana(talents: u32) -> Mana {
    Mana((talents >> 16) % SPELL_COST)
}

/// Evaluates `$insert` for each optional component. Six of them and two ailments make up to 256 tables of units.
macro_rules! for_each_talent {
    ($talents:expr, |$part:ident| $insert:expr) => {
        for_each_talent!(
            $talents, |$part| $insert;
            1 => weapon($talents), 2 => mana($talents), 4 => Armour(8), 8 => Shield(0),
            16 => Regeneration(1), 32 => Flying
        )
    };
    ($talents:expr, |$part:ident| $insert:expr; $($bit:literal => $value:expr),*) => {$(
        if $talents & $bit != 0 {
            let $part = $value;
            $insert;
        }
    )*};
}
pub(super) use for_each_talent;

pub fn missile(from: &Position, seed: &Seed, frame: &Frame) -> (Looks, Velocity, Fuse, Damage) {
    (looks(from.0, 0.1), Velocity(Vec3::ZERO), Fuse(12), Damage(20 + (roll(seed.0, frame.0) % 40) as i32))
}

pub fn spark(at: Position, damage: Damage) -> (Looks, Velocity, Lifetime, Drag, Opacity) {
    (looks(at.0, 0.05), Velocity(direction(roll(damage.0 as u32, 0)) * 5.0), Lifetime(16), Drag(0.9), Opacity(1.0))
}
