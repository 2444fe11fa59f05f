//! Keeps a history at a random step, goes on, comes back, and must then do the same again.

use ecs_core::prelude::*;

use super::cast::{self, Dice, Journal, Vigour};
use super::{checks, seeds, steps};
use crate::snapshots::keep;

#[system(manual)]
fn note_changes(
    added: Query<Entity, Added<Vigour>>,
    changed: Query<Entity, Changed<Vigour>>,
    mut journal: ResMut<Journal>,
) {
    journal.lines.push(format!(
        "added {:?}, changed {:?}",
        added.iter().collect::<Vec<_>>(),
        changed.iter().collect::<Vec<_>>()
    ));
}

/// Every event of some steps, and then all that can be seen of the world.
fn go_on(world: &mut World, mut dice: Dice, steps: usize) -> Vec<String> {
    for _ in 0..steps {
        steps::take_one(world, &mut dice);
        if dice.below(10) == 0 {
            world.run_system::<note_changes>().unwrap();
        }
    }
    let mut seen = std::mem::take(&mut world.resource_mut::<Journal>().unwrap().lines);
    seen.extend(world.query::<Entity>().iter().map(|entity| world.inspect(entity).unwrap().to_string()));
    seen.push(format!("{:?}", world.checksum().unwrap()));
    seen
}

#[test]
fn a_world_that_comes_back_goes_on_as_it_did() {
    for seed in seeds() {
        let (mut world, mut dice) = (World::new(), Dice(seed));
        cast::install(&mut world, seed, false);
        for way in 0..8 {
            let [earlier, later] = [(); 2].map(|()| dice.below(1 << 30) as u64);
            go_on(&mut world, Dice(earlier), dice.below(40));
            let (back, journal) = (keep(&world, way), world.resource::<Journal>().unwrap().clone());
            let first = go_on(&mut world, Dice(later), 25);
            // Half the time it comes back in a world that has never seen it.
            if way >= 4 {
                world = World::new();
                cast::install(&mut world, seed, false);
            }
            back(&mut world);
            world.insert_resource(journal);
            if way % 3 == 0 {
                checks::derived_state_equals_a_scan(&world);
            }
            let again = go_on(&mut world, Dice(later), 25);
            assert!(first == again, "seed {seed}, way {way}: {:?}", first.iter().zip(&again).find(|(a, b)| a != b));
        }
    }
}
