//! Random histories, checked against scans of the whole world. `SEEDS=5000 cargo test model` runs more.

mod cast;
mod checks;
mod replay;
mod steps;

use ecs_core::prelude::*;

use self::cast::{Dice, Journal};

const STEPS: usize = 250;

/// The last is one in which a note that stays in the change log would reorder events.
fn seeds() -> impl Iterator<Item = u64> {
    (0..std::env::var("SEEDS").map_or(20, |count| count.parse().unwrap())).chain([234])
}

/// Plays a history, and gives every event and the final order of links. With `reading`, derived
/// state is read and checked after every step, and within observers.
fn play(seed: u64, reading: bool) -> Vec<String> {
    let (mut world, mut dice) = (World::new(), Dice(seed));
    cast::install(&mut world, seed, reading);
    for _ in 0..STEPS {
        let synced = steps::take_one(&mut world, &mut dice);
        if reading {
            checks::derived_state_equals_a_scan(&world);
        }
        if synced {
            checks::nothing_dangles_and_all_is_announced(&world);
        }
    }
    let order = checks::link_order(&world);
    world.resource_mut::<Journal>().unwrap().mischief = false;
    world.clear();
    checks::nothing_dangles_and_all_is_announced(&world);
    [world.remove_resource::<Journal>().unwrap().lines, order].concat()
}

#[test]
fn derived_state_is_true_and_reading_it_changes_nothing() {
    let mut all = String::new();
    for seed in seeds() {
        let (read, unread) = (play(seed, true), play(seed, false));
        assert!(read == unread, "seed {seed}: {:?}", read.iter().zip(&unread).find(|(a, b)| a != b));
        all.extend(read);
    }
    for kind in ["Established", "Changed", "TargetDead", "Killed", "enter", "exit"] {
        assert!(all.matches(kind).count() > 100, "the histories hardly have a `{kind}`");
    }
}
