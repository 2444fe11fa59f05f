//! The game that both peers run: two ships that steer, and shoot at each other.

use ecs_core::prelude::*;
use ecs_ggrs::Inputs;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub thrust: i8,
    pub fire: bool,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Body {
    x: f32,
    speed: f32,
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[required(Body)]
pub struct Ship {
    player: usize,
    pub hits_taken: u32,
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[required(Body)]
struct Missile {
    #[entity_link(on_dead = despawn)]
    target: Entity,
}

#[derive(Event, Clone)]
struct Hit(Entity);

#[system(stage = Startup)]
fn launch(mut commands: Commands) {
    for (player, x) in [(0, -20.0), (1, 20.0)] {
        commands.spawn((Ship { player, hits_taken: 0 }, Body { x, speed: 0.0 }));
    }
    // Enough dust that a second thread has something to do.
    commands.spawn_batch((0..2_000).map(|index| Body { x: 0.0, speed: index as f32 / 100.0 }));
}

#[system]
fn steer(ship: &Ship, body: &mut Body, inputs: Res<Inputs<Input>>) {
    body.speed = body.speed * 0.95 + f32::from(inputs[ship.player].thrust);
}

#[system]
fn fire(ships: Query<(Entity, &Ship, &Body)>, inputs: Res<Inputs<Input>>, mut commands: Commands) {
    for (shooter, _, body) in ships.iter().filter(|(_, ship, _)| inputs[ship.player].fire) {
        for (target, _, aim) in ships.iter().filter(|(other, ..)| *other != shooter) {
            commands.spawn((Missile { target }, Body { x: body.x, speed: 90.0_f32.copysign(aim.x - body.x) }));
        }
    }
}

#[system(parallel)]
fn fly(body: &mut Body, time: Res<Time>) {
    body.x += body.speed * time.delta_secs();
}

#[system]
fn strike(
    missiles: Query<(Entity, &Missile, &Body)>,
    bodies: Query<&Body>,
    mut commands: Commands,
) -> Result<(), Error> {
    for (entity, missile, body) in &missiles {
        if (bodies.get(missile.target)?.x - body.x) * body.speed <= 0.0 {
            commands.despawn(entity);
            commands.send(Hit(missile.target));
        }
    }
    Ok(())
}

/// Slower than the frames, so a snapshot often holds hits that it has not read.
#[system(rate = 10)]
fn score(mut hits: EventReader<Hit>, mut ships: Query<&mut Ship>) -> Result<(), Error> {
    hits.read().try_for_each(|hit| ships.get_mut(hit.0).map(|ship| ship.hits_taken += 1))
}
