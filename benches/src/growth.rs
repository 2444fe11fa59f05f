//! Checks that the cost of an operation does not grow with the size of the world.

mod files;
mod systems;

use std::hint::black_box;
use std::time::{Duration, Instant};

use ecs_core::prelude::*;

use crate::data::{Health, Position, Velocity, mover, shuffled};
use crate::rows::FRAME;
use crate::rows::iterate::{integrate, integrate_system};

pub const NAME: &str = "growth";
const ROUNDS: usize = 7;

/// What it measures, its two sizes, and the nanoseconds for each operation at a size.
type Case = (&'static str, [usize; 2], fn(usize) -> f64);

const ENTITIES: [usize; 2] = [100_000, 1_000_000];

const CROWDS: [usize; 2] = [1_000_000, 10_000_000];
const TABLES: [usize; 2] = [100, 10_000];
const TEMPLATES: [usize; 2] = [10_000, 100_000];
const SYSTEMS: [usize; 2] = [100, 1_000];

const CASES: &[Case] = &[
    ("`spawn_batch` into a new world, by entities; an entity", CROWDS, spawning),
    ("The `iter_10k` system, by entities; an entity", CROWDS, moving),
    ("Despawn, oldest first, by entities; an entity", CROWDS, despawning),
    ("That system over tables of 10, by tables; a table", TABLES, matching_tables),
    ("That system on 100 entities, by tables that it cannot match; a frame", TABLES, system_beside_tables),
    ("The same through `World::query_mut`; a call", TABLES, query_beside_tables),
    ("A frame of tiny systems, by systems; a system", SYSTEMS, running_systems),
    ("Building that schedule, by systems; a system", SYSTEMS, building_systems),
    ("Build a chain of `ChildOf`, and despawn it; an entity", ENTITIES, chain),
    ("Sources of one target leave, oldest first; a source", ENTITIES, |count| leaving(count, |sources| sources)),
    ("The same, in a random order", ENTITIES, |count| leaving(count, shuffled)),
    ("The same random despawns with no link, for the cost of cache misses", ENTITIES, unlinked),
    ("`get_mut` of a link and `despawn` by turns; a pair", ENTITIES, alternating),
    ("An idle frame with 100 families, by entities", [1_000, 1_000_000], idle),
    ("A spawn that no family matches, by families", [0, 1_000], unmatched),
    ("Loading templates, by templates; a template", TEMPLATES, files::template_time),
    ("The same, in bytes of heap at the peak", TEMPLATES, files::template_memory),
    ("A snapshot and a restore; an entity", ENTITIES, files::rolling_back),
    ("A binary save and a load; an entity", ENTITIES, files::saving),
];

#[derive(Component)]
struct Aim(#[entity_link] Option<Entity>);

fn each(count: usize, work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_nanos() as f64 / count as f64
}

/// The cost of a frame, once the schedule has found its tables and timed its systems.
fn frame(mut world: World, builder: ScheduleBuilder, frames: usize) -> f64 {
    let mut schedule = builder.build(&mut world).unwrap();
    let mut run = |frames| (0..frames).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    run(frames.div_ceil(10));
    each(frames, || run(frames))
}

fn crowd(count: usize) -> (World, Entities) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..count).map(mover));
    (world, entities)
}

fn spawning(count: usize) -> f64 {
    let mut world = World::new();
    each(count, || _ = world.spawn_batch((0..count).map(mover)))
}

fn integrating() -> ScheduleBuilder {
    Schedule::builder().with::<integrate_system>()
}

fn moving(count: usize) -> f64 {
    frame(crowd(count).0, integrating(), 3) / count as f64
}

fn despawning(count: usize) -> f64 {
    let (mut world, entities) = crowd(count);
    each(count, || entities.for_each(|entity| world.despawn(entity).unwrap()))
}

#[derive(Component)]
struct Bit<const N: usize>;

/// Markers that spell `table` in binary, so that each number has a table of its own.
fn marked(table: usize) -> EntityBuilder {
    let mut builder = EntityBuilder::new();
    macro_rules! bits {
        ($($bit:literal)*) => {$(
            if table & (1 << $bit) != 0 {
                builder.insert(Bit::<$bit>);
            }
        )*};
    }
    bits!(0 1 2 3 4 5 6 7 8 9 10 11 12 13);
    builder
}

fn matching_tables(tables: usize) -> f64 {
    let mut world = World::new();
    for index in 0..tables * 10 {
        world.spawn_built(marked(index / 10).with(mover(index))).unwrap();
    }
    frame(world, integrating(), 200_000 / tables) / tables as f64
}

/// Each other table has one of the two components, so that neither alone rules them out.
fn beside_tables(tables: usize) -> World {
    let (mut world, _) = crowd(100);
    for table in 0..tables {
        let (builder, (position, velocity)) = (marked(table), mover(table));
        world.spawn_built(if table % 2 == 0 { builder.with(position) } else { builder.with(velocity) }).unwrap();
    }
    world
}

fn system_beside_tables(tables: usize) -> f64 {
    frame(beside_tables(tables), integrating(), 10_000)
}

fn query_beside_tables(tables: usize) -> f64 {
    const CALLS: usize = 2_000;
    let mut world = beside_tables(tables);
    let mut call = || {
        let mut query = black_box(&mut world).query_mut::<(&mut Position, &Velocity)>();
        query.for_each(|(position, velocity)| integrate(position, velocity, FRAME.as_secs_f32()));
    };
    call();
    each(CALLS, || (0..CALLS).for_each(|_| call()))
}

fn running_systems(count: usize) -> f64 {
    frame(crowd(100).0, systems::tiny(count), 100_000 / count) / count as f64
}

fn building_systems(count: usize) -> f64 {
    let mut world = World::new();
    each(count, || assert_eq!(systems::tiny(count).build(&mut world).unwrap().systems().count(), count))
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
    for (operation, sizes, measure) in CASES.iter().copied() {
        let rounds = [(); ROUNDS].map(|()| sizes.map(measure));
        let [small, large] = [0, 1].map(|size| {
            let mut times = rounds.map(|round| round[size]);
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        });
        println!("| {operation} | {}, {} | {small:.1} | {large:.1} | {:.2}× |", sizes[0], sizes[1], large / small);
    }
}
