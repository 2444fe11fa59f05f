//! Each frame moves every entity and then hashes the world, as peers in lockstep do.

use ecs_core::prelude::*;

use crate::data::{Position, Velocity, mover, our_positions};
use crate::race::Library::*;
use crate::race::{Entrant, Library};
use crate::rows::iterate::integrate_system;
use crate::rows::{filled, one_thread, run_frame};

fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(5) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Adds up a hash of each entity, so that it ignores the order of iteration, as `World::checksum` does.
fn hash_by_hand(world: &World) -> u64 {
    let mut sum = 0_u64;
    world.query::<(Entity, &Position, &Velocity)>().for_each(|(entity, position, velocity)| {
        let mut hash = mix(0, entity.to_bits());
        for vector in [position.0, velocity.0] {
            for value in vector {
                hash = mix(hash, u64::from(value.to_bits()));
            }
        }
        sum = sum.wrapping_add(hash);
    });
    sum
}

/// The two ways give different hashes, so what they must agree on is the number of frames in which the hash changed.
fn hashing(library: Library, api: &'static str, count: usize, hash: fn(&World) -> u64) -> Entrant {
    let world = filled(|world: &mut World| world.spawn_batch((0..count).map(mover)));
    let mut last_hash = hash(&world);
    let step = move |(game, changes): &mut ((World, Schedule), u64)| {
        run_frame(game);
        let new_hash = hash(&game.0);
        *changes += u64::from(new_hash != last_hash);
        last_hash = new_hash;
    };
    let game = one_thread::scheduled::<integrate_system>(world);
    library.enter(api, (game, 0), step, |((world, _), changes)| our_positions(world) + *changes)
}

pub fn entrants(count: usize) -> Vec<Entrant> {
    vec![
        hashing(Ours, "World::checksum", count, |world| world.checksum().unwrap()),
        hashing(Plain, "a multiply hash of the fields", count, hash_by_hand),
    ]
}
