//! The particles and their systems. `fly` and `age` share no data, so they may also run side by side.

use ecs_core::prelude::*;

const GRAVITY: f32 = 9.81;

#[derive(Component, Default)]
pub struct Position(pub [f32; 3]);

#[derive(Component)]
#[required(Position = default)]
pub struct Velocity(pub [f32; 3]);

/// Seconds left.
#[derive(Component)]
struct Life(f32);

#[derive(Resource)]
pub struct Fountain {
    pub population: usize,
    pub born: usize,
}

#[system(parallel)]
fn fly(position: &mut Position, velocity: &mut Velocity, time: Res<Time>) {
    velocity.0[1] -= GRAVITY * time.delta_secs();
    for axis in 0..3 {
        position.0[axis] += velocity.0[axis] * time.delta_secs();
    }
    velocity.0[1] = if position.0[1] < 0.0 { velocity.0[1].abs() * 0.6 } else { velocity.0[1] };
}

/// Each thread queues its own despawns, and they are applied in iteration order.
#[system(parallel)]
fn age(particle: Entity, life: &mut Life, time: Res<Time>, mut deferred: Deferred) {
    life.0 -= time.delta_secs();
    if life.0 <= 0.0 {
        deferred.despawn(particle);
    }
}

/// Being `after` a system that issues commands, it sees the world with those applied.
#[system(after = age)]
fn refill(mut fountain: ResMut<Fountain>, alive: Query<&Life>, mut deferred: Deferred) {
    let first = fountain.born;
    fountain.born += fountain.population.saturating_sub(alive.count());
    deferred.spawn_batch((first..fountain.born).map(|serial| {
        let bits = scramble(serial as u64);
        let [a, b, c, d] = [0, 16, 32, 48].map(|shift| f32::from((bits >> shift) as u16) / 65_536.0);
        (Velocity([a * 8.0 - 4.0, 10.0 + b * 10.0, c * 8.0 - 4.0]), Life(0.25 + d * 4.0))
    }));
}

/// Spreads every bit of a number over the whole result.
pub fn scramble(number: u64) -> u64 {
    (0..3).fold(number, |bits, _| (bits ^ bits >> 31).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
