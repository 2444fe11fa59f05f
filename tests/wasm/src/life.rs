//! Pike chase minnows, and each minnow that is eaten is replaced.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Copy, Default, Serialize, Deserialize)]
struct Position(f32, f32);

#[derive(Component, Clone, Serialize, Deserialize)]
#[required(Position = default)]
struct Swims {
    speed: f32,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Hunts {
    #[entity_link]
    prey: Option<Entity>,
}

#[derive(Component, Clone, Serialize, Deserialize)]
struct Clings {
    #[entity_link]
    host: Entity,
}

#[derive(Resource, Serialize, Deserialize)]
pub struct Eaten(pub u32);

pub fn stock(world: &mut World, seed: u32) -> Result<(), Error> {
    world.insert_resource(Eaten(0));
    for fish in 0..200 {
        world.spawn_named(if fish % 20 == 0 { "pike" } else { "minnow" }, place(seed.wrapping_add(fish)))?;
    }
    Ok(())
}

fn place(number: u32) -> Position {
    let bits = number.wrapping_mul(0x9e37_79b9);
    Position((bits >> 16) as f32 / 1000.0 - 32.0, (bits & 0xffff) as f32 / 1000.0 - 32.0)
}

// With `sqrt`, which is exact everywhere. `hypot` and `sin` differ between platforms.
fn distance(a: &Position, b: &Position) -> f32 {
    ((a.0 - b.0) * (a.0 - b.0) + (a.1 - b.1) * (a.1 - b.1)).sqrt()
}

#[system(parallel, filter = Without<Hunts>)]
fn circle(position: &mut Position, swims: &Swims, time: Res<Time>) {
    let turn = swims.speed * time.delta_secs() / distance(position, &Position::default()).max(1.0);
    *position = Position(position.0 - position.1 * turn, position.1 + position.0 * turn);
}

#[system(after = circle, rate = 25)]
fn hunt(
    position: &mut Position,
    swims: &Swims,
    hunts: &mut Hunts,
    minnows: Query<(Entity, &Position), Without<Hunts>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let nearest = || minnows.iter().min_by(|a, b| distance(position, a.1).total_cmp(&distance(position, b.1)));
    hunts.prey = hunts.prey.or_else(|| nearest().map(|(minnow, _)| minnow));
    let Some((minnow, there)) = hunts.prey.map(|prey| minnows.get(prey).expect("a link never dangles")) else { return };

    let share = swims.speed * time.delta_secs() / distance(position, there);
    if share >= 1.0 {
        commands.despawn(minnow);
    } else {
        *position = Position(position.0 + (there.0 - position.0) * share, position.1 + (there.1 - position.1) * share);
    }
}

#[observer]
fn restock(_: &OnRemove<Swims>, mut eaten: ResMut<Eaten>, mut commands: Commands) {
    eaten.0 += 1;
    commands.spawn_named("minnow", place(eaten.0 * 7919));
}
