//! The game. Crates rain on a ledge, and a laser melts each into a ball, and then burns that away.

use ecs_core::prelude::*;

use crate::engine::{Body, Physics, Pose, Rays, Shape, Solver, Track, Vector};

#[derive(Resource, Default)]
#[resource(default)]
pub struct Tally {
    pub dropped: u32,
    pub melted: u32,
    pub burnt: u32,
    pub fallen: u32,
}

#[derive(Component)]
pub struct Laser {
    pub from: Vector,
    pub to: Vector,
    /// The body under the beam. The link is emptied when that goes.
    #[entity_link]
    target: Option<Entity>,
}

#[system(stage = Startup)]
fn build(mut commands: Commands) {
    for (x, y, length, slope) in [(0.0, 1.0, 12.0, 0.0), (-3.0, 7.0, 5.0, -0.4), (5.0, 5.0, 4.0, -0.5)] {
        let shape = Shape::Block { size: Vector::new(length, 0.4) };
        commands.spawn(Body { shape, start: Pose::new(Vector::new(x, y), slope), is_fixed: true });
    }
    commands.spawn(Laser { from: Vector::new(-10.0, 4.0), to: Vector::ZERO, target: None });
}

#[system(stage = Physics, rate = 5)]
fn drop_crate(mut tally: ResMut<Tally>, mut commands: Commands) {
    tally.dropped += 1;
    let turn = tally.dropped as f32 * 2.4;
    let start = Pose::new(Vector::new(6.0 * turn.sin(), 14.0), turn);
    commands.spawn(Body { shape: Shape::Block { size: Vector::splat(0.8) }, start, is_fixed: false });
}

#[system(stage = Physics, after = Solver)]
fn sweep(laser: &mut Laser, rays: Rays, time: Res<Time>) {
    let far = laser.from + 24.0 * Vector::from_angle(0.25 * time.elapsed().as_secs_f32().sin() - 0.05);
    let hit = rays.cast(laser.from, far);
    laser.target = hit.map(|(body, _)| body);
    laser.to = hit.map_or(far, |(_, point)| point);
}

/// Neither the replacement nor the despawn has to think of rapier.
#[system(stage = Physics, rate = 10, after = sweep)]
fn pulse(target: Via<Laser, (Entity, &Body, &Track)>, mut tally: ResMut<Tally>, mut commands: Commands) {
    let (entity, body, track) = *target;
    match body.shape {
        _ if body.is_fixed => {}
        Shape::Block { .. } => {
            tally.melted += 1;
            commands.insert(entity, Body { shape: Shape::Ball { radius: 0.35 }, start: track.now, is_fixed: false });
        }
        Shape::Ball { .. } => {
            tally.burnt += 1;
            commands.despawn(entity);
        }
    }
}

#[system(stage = Physics, after = pulse)]
fn clear_fallen(entity: Entity, track: &Track, mut tally: ResMut<Tally>, mut commands: Commands) {
    if track.now.translation.y < -2.0 {
        tally.fallen += 1;
        commands.despawn(entity);
    }
}
