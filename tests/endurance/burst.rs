//! `shrink_to_fit` gives back what a burst has left in every part of a world.

use std::collections::BTreeSet;
use std::time::Duration;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::HELD_HERE;

const BURST: u32 = 50_000;

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(tracked)]
struct Heat(u32);

#[derive(Component, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(index)]
struct Cell(u32);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Sees(#[entity_link] Vec<Entity>);

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
#[resource(default)]
struct Listed(#[entity_link] BTreeSet<Entity>);

#[derive(Event, Clone, Serialize, Deserialize)]
struct Spark(u64);

#[derive(Family)]
#[family(filter = |heat: &Heat| heat.0 > 0)]
struct Warm;

#[system]
fn warm(
    entity: Entity,
    mut heat: Mut<Heat>,
    sees: &mut Sees,
    mut listed: ResMut<Listed>,
    mut sparks: EventWriter<Spark>,
) {
    heat.0 += 1;
    sees.0.reverse();
    listed.0.insert(entity);
    sparks.send(Spark(entity.to_bits()));
}

#[system]
fn count(warm: Members<Warm>, mut sparks: EventReader<Spark>) {
    assert!(warm.iter().count() >= sparks.read().count());
}

#[system]
fn cull(entity: Entity, cell: &Cell, mut commands: Commands) {
    if cell.0 >= 100 {
        commands.despawn(entity);
    }
}

#[observer]
fn mourn(_: &OnRemove<Heat>, mut commands: Commands) {
    commands.queue(|_| {});
}

/// The heap and the save of a world in which `spawned` have lived, and 100 still do.
fn sizes_after(spawned: u32, shrinks: bool) -> [usize; 2] {
    let before = HELD_HERE.get();
    let mut world = World::new();
    let mut schedule = Schedule::builder().discover(module_path!()).threads(1).build(&mut world).unwrap();
    let root = world.spawn(());
    let mut last = root;
    for number in 0..spawned {
        last = world.spawn((Heat(0), Cell(number), StableId(number.into()), ChildOf(root), Sees(vec![root, last])));
    }
    world.disable::<StableId>(last).unwrap();
    world.restore(&world.snapshot().unwrap()).unwrap();
    (0..3).for_each(|_| schedule.run(&mut world, Duration::ZERO).unwrap());
    if shrinks {
        world.shrink_to_fit();
    }
    schedule.run(&mut world, Duration::ZERO).unwrap();
    assert_eq!((world.len(), world.__check_invariants()), (101, Ok(())));
    let held = HELD_HERE.get().wrapping_sub(before);
    let mut save = Vec::new();
    world.save(&mut save, Format::Binary).unwrap();
    [held, save.len()]
}

#[test]
fn after_a_burst_a_world_is_about_as_small_as_a_fresh_one() {
    // What the library keeps once for the process does not count.
    sizes_after(100, false);
    let [fresh, kept, shrunk] =
        [(100, false), (BURST, false), (BURST, true)].map(|(spawned, shrinks)| sizes_after(spawned, shrinks));
    assert!((0..2).all(|size| kept[size] > 10 * fresh[size]), "{kept:?} against {fresh:?}");
    assert!((0..2).all(|size| 2 * shrunk[size] < 3 * fresh[size]), "{shrunk:?} against {fresh:?}");
}
