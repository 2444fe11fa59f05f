//! The arithmetic of both versions.

use glam::Vec3;

use super::components::*;
use super::recruit::UNITS;

pub const DT: f32 = 1.0 / 64.0;
pub const ARENA: f32 = 100.0;
pub const FULL_HEALTH: i32 = 400;
pub const RELOAD: u32 = 32;
pub const SPELL_COST: u32 = 200;
pub const BURN: Burning = Burning(30);
pub const STUN: Stunned = Stunned(20);

pub fn roll(seed: u32, salt: u32) -> u32 {
    let mixed = (seed ^ salt.wrapping_mul(0x9e37_79b1)).wrapping_mul(0x85eb_ca6b);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0xc2b2_ae35);
    mixed ^ (mixed >> 16)
}

/// A point of the cube from -1 to 1.
pub fn direction(bits: u32) -> Vec3 {
    Vec3::from_array([0, 10, 20].map(|shift| ((bits >> shift) & 1023) as f32 / 512.0 - 1.0))
}

pub fn towards(from: &Position, to: &Position) -> Vec3 {
    (to.0 - from.0).normalize_or_zero()
}

/// Takes a frame off, and tells whether none is left.
pub fn count_down(frames: &mut u32) -> bool {
    *frames = frames.saturating_sub(1);
    *frames == 0
}

pub fn gust(frame: &Frame) -> Vec3 {
    direction(roll(1, frame.0 / 64))
}

pub fn viewpoint(frame: &Frame) -> Vec3 {
    Vec3::X * ((frame.0 % 200) as f32 - ARENA)
}

/// A slot of the other team.
pub fn enemy(seed: &Seed, team: &Team, frame: &Frame) -> usize {
    roll(seed.0, frame.0) as usize % (UNITS / 2) * 2 + (1 - team.0)
}

pub fn wander(heading: &mut Heading, seed: &Seed, frame: &Frame) {
    heading.0 = direction(roll(seed.0, frame.0 / 32));
}

pub fn rest(stamina: &mut Stamina) {
    stamina.0 = (stamina.0 + 0.2 * DT).min(1.0);
}

pub fn tire(stamina: &mut Stamina, velocity: &Velocity) {
    stamina.0 = (stamina.0 - velocity.0.length_squared() * 0.01 * DT).max(0.1);
}

pub fn recharge(shield: &mut Shield) {
    shield.0 = (shield.0 + 1).min(30);
}

pub fn regenerate(health: &mut Health, regeneration: &Regeneration) {
    health.0 = (health.0 + regeneration.0).min(FULL_HEALTH);
}

pub fn starve(health: &mut Health, hunger: &mut Hunger) {
    hunger.0 += 1;
    health.0 -= hunger.0 / 128;
}

pub fn steer(velocity: &mut Velocity, heading: &Heading, speed: &Speed, stamina: &Stamina) {
    velocity.0 = velocity.0.lerp(heading.0 * speed.0 * stamina.0, 0.1);
}

pub fn confine(position: &mut Position) {
    position.0 = position.0.clamp(Vec3::splat(-ARENA), Vec3::splat(ARENA));
}

pub fn turn(facing: &mut Facing, heading: &Heading) {
    facing.0 = facing.0.lerp(heading.0, 0.2).normalize_or_zero();
}

/// The shield takes what it can of the total, so the order of a frame's hits does not matter.
pub fn wound(health: &mut Health, shield: Option<&mut Shield>, armour: Option<&Armour>, damage: Damage) {
    let mut left = damage.0 - armour.map_or(0, |armour| armour.0);
    if let Some(shield) = shield {
        let absorbed = left.min(shield.0);
        shield.0 -= absorbed;
        left -= absorbed;
    }
    health.0 -= left;
}

pub fn is_fiery(damage: Damage) -> bool {
    damage.0 % 4 == 0
}

pub fn animate(sprite: &mut Sprite, velocity: Option<&Velocity>) {
    let is_running = velocity.is_some_and(|velocity| velocity.0.length_squared() > 4.0);
    sprite.0 = (sprite.0 + 1 + u32::from(is_running)) % 64;
}

pub fn enclose(position: &Position, radius: &Radius) -> Bounds {
    Bounds(position.0 - radius.0, position.0 + radius.0)
}

pub fn is_seen(bounds: &Bounds, camera: &Camera) -> bool {
    (bounds.1.cmpge(camera.0 - 50.0) & bounds.0.cmple(camera.0 + 50.0)).all()
}
