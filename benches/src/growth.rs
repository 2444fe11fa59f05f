//! Checks that the cost of an operation does not grow with the size of the world.

use std::time::{Duration, Instant};

use ecs_core::prelude::*;

use crate::data::{Health, Position, mover, shuffled};

pub const NAME: &str = "growth";
const ROUNDS: usize = 7;

/// What it measures, its two sizes, and the nanoseconds for each operation at a size.
type Case = (&'static str, [usize; 2], fn(usize) -> f64);

const ENTITIES: [usize; 2] = [100_000, 1_000_000];

const CASES: [Case; 7] = [
    ("Build a chain of `ChildOf`, and despawn it; an entity", ENTITIES, chain),
    ("Sources of one target leave, oldest first; a source", ENTITIES, |count| leaving(count, |sources| sources)),
    ("The same, in a random order", ENTITIES, |count| leaving(count, shuffled)),
    ("The same random despawns with no link, for the cost of cache misses", ENTITIES, unlinked),
    ("`get_mut` of a link and `despawn` by turns; a pair", ENTITIES, alternating),
    ("An idle frame with 100 families, by entities", [1_000, 1_000_000], idle),
    ("A spawn that no family matches, by families", [0, 1_000], unmatched),
];

#[derive(Component)]
struct Aim(#[entity_link] Option<Entity>);

fn each(count: usize, work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_nanos() as f64 / count as f64
}

fn chain(count: usize) -> f64 {
    let mut world = World::new();
    each(count, || {
        let root = world.spawn(());
        (1..count).fold(root, |parent, _| world.spawn(ChildOf(parent)));
        world.despawn(root).unwrap();
        assert!(world.is_empty());
    })
}

fn leaving(count: usize, order: fn(Vec<Entity>) -> Vec<Entity>) -> f64 {
    let mut world = World::new();
    let target = world.spawn(());
    let sources = order(world.spawn_batch((0..count).map(|_| Aim(Some(target)))).collect());
    each(count, || {
        for source in sources {
            assert!(world.sources::<Aim>(target).next().is_some());
            world.despawn(source).unwrap();
        }
    })
}

fn unlinked(count: usize) -> f64 {
    let mut world = World::new();
    let entities = shuffled(world.spawn_batch((0..count).map(|_| Health(1.0))).collect());
    each(count, || entities.into_iter().for_each(|entity| world.despawn(entity).unwrap()))
}

fn alternating(count: usize) -> f64 {
    let mut world = World::new();
    let sources = world.spawn_batch((0..count).map(|_| Aim(None)));
    let targets = world.spawn_batch((0..count).map(|_| ()));
    each(count, || {
        for (source, target) in sources.zip(targets) {
            world.get_mut::<Aim>(source).unwrap().0 = Some(target);
            world.despawn(target).unwrap();
        }
    })
}

fn add_families(world: &mut World, count: usize) {
    for limit in 0..count {
        world.add_family(Matcher::new().filter(move |health: &Health| health.0 <= limit as f32));
    }
}

fn idle(count: usize) -> f64 {
    const FRAMES: usize = 100_000;
    let mut world = World::new();
    world.spawn_batch((0..count).map(|index| Health((index % 200) as f32)));
    add_families(&mut world, 100);
    let mut schedule = Schedule::builder().build(&mut world).unwrap();
    each(FRAMES, || (0..FRAMES).for_each(|_| schedule.run(&mut world, Duration::ZERO).unwrap()))
}

fn unmatched(families: usize) -> f64 {
    const SPAWNS: usize = 100_000;
    let mut world = World::new();
    add_families(&mut world, families);
    let nanos = each(SPAWNS, || (0..SPAWNS).for_each(|index| _ = world.spawn(mover(index))));
    assert_eq!(world.query::<&Position>().count(), SPAWNS);
    nanos
}

pub fn print() {
    println!("\n| Operation | Sizes | ns, small | ns, large | Growth |\n|---|---|--:|--:|--:|");
    for (operation, sizes, measure) in CASES {
        let rounds = [(); ROUNDS].map(|()| sizes.map(measure));
        let [small, large] = [0, 1].map(|size| {
            let mut times = rounds.map(|round| round[size]);
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        });
        println!("| {operation} | {}, {} | {small:.1} | {large:.1} | {:.2}× |", sizes[0], sizes[1], large / small);
    }
}
