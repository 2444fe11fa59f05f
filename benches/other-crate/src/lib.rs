//! The `iter_10k` system as a plugin would ship it: in a crate that neither spawns its components nor schedules it.

use ecs_core::{Component, Res, Time, system};

#[derive(Component)]
pub struct Position(pub [f32; 3]);

#[derive(Component)]
pub struct Velocity(pub [f32; 3]);

#[system]
pub fn integrate(position: &mut Position, velocity: &Velocity, time: Res<Time>) {
    for axis in 0..3 {
        position.0[axis] += velocity.0[axis] * time.delta_secs();
    }
}
