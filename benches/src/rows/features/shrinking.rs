//! A world of 100 through which a million have passed, after `shrink_to_fit`, against one that only ever had the 100.

use ecs_core::prelude::*;

use crate::data::{mover, our_positions};
use crate::race::Entrant;
use crate::race::Library::*;

pub const SURVIVORS: usize = 100;

pub fn fresh() -> World {
    let mut world = World::new();
    world.spawn_batch((0..SURVIVORS).map(mover));
    world
}

pub fn shrunk() -> World {
    let mut world = fresh();
    for entity in world.spawn_batch((0..1_000_000).map(mover)) {
        world.despawn(entity).unwrap();
    }
    world.shrink_to_fit();
    world
}

pub fn saved(world: &World) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.save(&mut bytes, Format::Binary).unwrap();
    bytes
}

fn both(step: fn(&mut World)) -> Vec<Entrant> {
    let sum = |world: &mut World| our_positions(world);
    vec![Ours.enter("shrunk", shrunk(), step, sum), Plain.enter("fresh", fresh(), step, sum)]
}

pub fn checksum() -> Vec<Entrant> {
    both(|world| _ = std::hint::black_box(world.checksum()))
}

pub fn save() -> Vec<Entrant> {
    both(|world| _ = std::hint::black_box(saved(world)))
}
