//! A step updates every velocity, and then every position.

use ecs_core::prelude::*;

use crate::bodies::{Acceleration, Mass, Position, Velocity};

/// Runs for each body, and looks at all the others through a query.
#[system]
fn attract(body: Entity, at: &Position, pull: &mut Acceleration, all: Query<(Entity, &Position, &Mass)>) {
    pull.0 = [0.0; 3];
    for (_, other, mass) in all.iter().filter(|(other, ..)| *other != body) {
        let offset = between(at, other);
        add_scaled(&mut pull.0, offset, mass.0 / length(offset).powi(3));
    }
}

#[system(after = attract)]
fn accelerate(velocity: &mut Velocity, pull: &Acceleration, time: Res<Time>) {
    add_scaled(&mut velocity.0, pull.0, time.delta_secs_f64());
}

#[system(after = accelerate)]
fn advance(position: &mut Position, velocity: &Velocity, time: Res<Time>) {
    add_scaled(&mut position.0, velocity.0, time.delta_secs_f64());
}

/// Kinetic and potential energy, which a perfect integrator would keep constant.
pub fn energy(world: &World) -> f64 {
    let bodies = world.query::<(&Position, &Velocity, &Mass)>();
    let mut energy = 0.0;
    for (index, (position, velocity, mass)) in bodies.iter().enumerate() {
        energy += 0.5 * mass.0 * length(velocity.0).powi(2);
        for (other, _, other_mass) in bodies.iter().skip(index + 1) {
            energy -= mass.0 * other_mass.0 / length(between(position, other));
        }
    }
    energy
}

fn between(from: &Position, to: &Position) -> [f64; 3] {
    [0, 1, 2].map(|axis| to.0[axis] - from.0[axis])
}

fn length([x, y, z]: [f64; 3]) -> f64 {
    (x * x + y * y + z * z).sqrt()
}

fn add_scaled(sum: &mut [f64; 3], vector: [f64; 3], scale: f64) {
    for axis in 0..3 {
        sum[axis] += vector[axis] * scale;
    }
}
