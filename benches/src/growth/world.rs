//! Worlds with many entities, tables, systems or families.

use std::hint::black_box;
use std::time::Duration;

use ecs_core::prelude::*;

use super::{each, systems};
use crate::data::{Health, Position, Velocity, mover, shuffled};
use crate::rows::FRAME;
use crate::rows::iterate::{integrate, integrate_system};

#[derive(Component)]
struct Aim(#[entity_link] Option<Entity>);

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

pub fn spawning(count: usize) -> f64 {
    let mut world = World::new();
    each(count, || _ = world.spawn_batch((0..count).map(mover)))
}

fn integrating() -> ScheduleBuilder {
    Schedule::builder().with::<integrate_system>()
}

pub fn moving(count: usize) -> f64 {
    frame(crowd(count).0, integrating(), 3) / count as f64
}

pub fn despawning(count: usize) -> f64 {
    let (mut world, entities) = crowd(count);
    each(count, || entities.for_each(|entity| world.despawn(entity).unwrap()))
}

#[derive(Component)]
struct Bit<const N: usize>;

/// Markers that spell `table` in binary, so that each number has a table of its own.
pub fn marked(table: usize) -> EntityBuilder {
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

pub fn matching_tables(tables: usize) -> f64 {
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

pub fn system_beside_tables(tables: usize) -> f64 {
    frame(beside_tables(tables), integrating(), 10_000)
}

pub fn query_beside_tables(tables: usize) -> f64 {
    const CALLS: usize = 2_000;
    let mut world = beside_tables(tables);
    let mut call = || {
        let mut query = black_box(&mut world).query_mut::<(&mut Position, &Velocity)>();
        query.for_each(|(position, velocity)| integrate(position, velocity, FRAME.as_secs_f32()));
    };
    call();
    each(CALLS, || (0..CALLS).for_each(|_| call()))
}

pub fn running_systems(count: usize) -> f64 {
    frame(crowd(100).0, systems::tiny(count), 100_000 / count) / count as f64
}

pub fn building_systems(count: usize) -> f64 {
    let mut world = World::new();
    each(count, || assert_eq!(systems::tiny(count).build(&mut world).unwrap().systems().count(), count))
}

pub fn chain(count: usize) -> f64 {
    let mut world = World::new();
    each(count, || {
        let root = world.spawn(());
        (1..count).fold(root, |parent, _| world.spawn(ChildOf(parent)));
        world.despawn(root).unwrap();
        assert!(world.is_empty());
    })
}

pub fn leaving(count: usize, order: fn(Vec<Entity>) -> Vec<Entity>) -> f64 {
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

pub fn unlinked(count: usize) -> f64 {
    let mut world = World::new();
    let entities = shuffled(world.spawn_batch((0..count).map(|_| Health(1.0))).collect());
    each(count, || entities.into_iter().for_each(|entity| world.despawn(entity).unwrap()))
}

pub fn alternating(count: usize) -> f64 {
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

pub fn add_families(world: &mut World, count: usize) {
    for limit in 0..count {
        world.add_family(Matcher::new().filter(move |health: &Health| health.0 <= limit as f32));
    }
}

pub fn idle(count: usize) -> f64 {
    const FRAMES: usize = 100_000;
    let mut world = World::new();
    world.spawn_batch((0..count).map(|index| Health((index % 200) as f32)));
    add_families(&mut world, 100);
    let mut schedule = Schedule::builder().build(&mut world).unwrap();
    each(FRAMES, || (0..FRAMES).for_each(|_| schedule.run(&mut world, Duration::ZERO).unwrap()))
}

pub fn unmatched(families: usize) -> f64 {
    const SPAWNS: usize = 100_000;
    let mut world = World::new();
    add_families(&mut world, families);
    let nanos = each(SPAWNS, || (0..SPAWNS).for_each(|index| _ = world.spawn(mover(index))));
    assert_eq!(world.query::<&Position>().count(), SPAWNS);
    nanos
}

/// Each filter has to judge the written value, so the job grows with the families, and the time is for one of them.
pub fn write_beside_families(families: usize) -> f64 {
    const PAIRS: usize = 1_000;
    let mut world = World::new();
    let written = world.spawn_batch((0..PAIRS).map(|_| Health(1_000.0)));
    let bystanders = world.spawn_batch((0..PAIRS).map(|_| ()));
    add_families(&mut world, families);
    each(PAIRS * families, || {
        for (entity, bystander) in written.zip(bystanders) {
            world.get_mut::<Health>(entity).unwrap().0 -= 1.0;
            // A despawn brings the families up to date.
            world.despawn(bystander).unwrap();
        }
    })
}

pub fn adding_children(count: usize) -> f64 {
    let names: Vec<_> = (0..count).map(|index| format!("child{index}")).collect();
    let child = Template::new().with(Health(1.0));
    let mut parent = Template::new();
    let nanos = each(count, || parent = names.iter().fold(Template::new(), |parent, name| parent.child(name, &child)));
    assert_eq!(parent.children().count(), count);
    nanos
}
