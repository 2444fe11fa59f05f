//! Tables give back the room that entities have left, and no value suffers by it.

use ecs_core::prelude::*;

use crate::support::*;

/// Large, so that a few hundred make a table worth shrinking.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(tracked)]
#[repr(align(128))]
struct Ballast(String, [i32; 100]);

fn ballast(n: i32) -> Ballast {
    Ballast(n.to_string(), [n; 100])
}

#[system]
fn weigh(a: &mut A, ballast: &Ballast) {
    a.0 += ballast.1[99];
}

#[test]
fn tables_that_entities_pass_through_keep_their_values() {
    let (mut world, drops) = (World::new(), Drops::default());
    let mut frames = schedule::<weigh>(&mut world);
    let entities: Vec<_> = (0..1000).map(|n| world.spawn((A(0), ballast(n), drops.value::<0>()))).collect();
    world.disable::<Ballast>(entities[0]).unwrap();
    // Each leaves some behind.
    let steps: [fn(&mut World, Entity); 4] = [
        |world, entity| world.insert(entity, B(1)).unwrap(),
        |world, entity| world.insert(entity, Marker).unwrap(),
        |world, entity| world.insert(entity, Wreck).unwrap(),
        |world, entity| _ = world.remove_bundle::<(B, Marker, Wreck)>(entity).unwrap(),
    ];
    for (done, step) in (1..).zip(steps) {
        entities[done as usize * 3..].iter().for_each(|&entity| step(&mut world, entity));
        frames.run(&mut world, FRAME).unwrap();
        for (&entity, n) in entities.iter().zip(0..) {
            assert_eq!((world.get(entity), world.get(entity)), (Some(&ballast(n)), Some(&A(n * done))));
        }
        assert_eq!(world.query::<&Ballast>().count(), 999);
    }
    assert_eq!(drops.count(), 0);
    drop(world);
    assert_eq!(drops.count(), 1000);
}

#[test]
fn a_table_that_has_shrunk_takes_replacements_spawns_and_a_restore() {
    for left in [0, 1, 7] {
        let mut world = World::new();
        let entities: Vec<_> = (0..600).map(|n| world.spawn(ballast(n))).collect();
        let full = world.snapshot().unwrap();
        entities[left..].iter().for_each(|&entity| world.despawn(entity).unwrap());
        world.spawn_batch((0..600).map(|n| (ballast(n), Marker)));

        entities[..left].iter().for_each(|&entity| world.insert(entity, ballast(-1)).unwrap());
        world.spawn(ballast(-2));
        let unmarked = world.query::<&Ballast>().filtered::<Without<Marker>>();
        let expected: Vec<_> = std::iter::repeat_n(-1, left).chain([-2]).map(ballast).collect();
        assert_eq!(unmarked.iter().cloned().collect::<Vec<_>>(), expected);

        for _ in 0..2 {
            world.restore(&full).unwrap();
            assert!(world.query::<&Ballast>().iter().cloned().eq((0..600).map(ballast)));
        }
    }
}

#[test]
fn a_dead_id_stays_dead_after_its_slot_is_given_back() {
    let (mut world, mut dead) = (World::new(), std::collections::BTreeSet::new());
    let kept = world.spawn(A(1));
    for round in 0..6 {
        let mut burst: Vec<_> = world.spawn_batch([B(0); 40]).collect();
        burst.extend((0..40).map(|_| world.spawn(B(0))));
        assert!(burst.iter().all(|&entity| dead.insert(entity) && world.is_alive(entity)));
        burst.into_iter().for_each(|entity| world.despawn(entity).unwrap());
        world.shrink_to_fit();
        if round % 2 == 0 {
            let mut save = Vec::new();
            world.save(&mut save, Format::Ron).unwrap();
            world = World::new();
            world.load(&save[..], Format::Ron).unwrap();
        }
        assert!(dead.iter().all(|&entity| !world.is_alive(entity)) && world.is_alive(kept));
    }
}

#[test]
fn the_ids_to_come_are_in_the_checksum_and_in_a_snapshot() {
    let [mut fresh, mut shrunk] = [(); 2].map(|()| World::new());
    let gone = shrunk.spawn(());
    shrunk.despawn(gone).unwrap();
    shrunk.shrink_to_fit();
    assert_ne!(shrunk.checksum(), fresh.checksum());
    fresh.restore(&shrunk.snapshot().unwrap()).unwrap();
    assert_eq!((fresh.checksum(), fresh.spawn(()).to_string()), (shrunk.checksum(), "0v2".into()));
}

#[test]
fn one_busy_slot_does_not_age_the_others() {
    let mut world = World::new();
    let burst: Vec<_> = world.spawn_batch([(); 100]).collect();
    burst.into_iter().for_each(|entity| world.despawn(entity).unwrap());
    for _ in 0..5000 {
        let bullet = world.spawn(());
        world.despawn(bullet).unwrap();
    }
    world.shrink_to_fit();
    assert!(world.spawn_batch([(); 64]).all(|entity| entity.generation() == 2));
}

#[test]
fn an_entity_that_is_promised_keeps_its_slot() {
    #[system(manual)]
    fn promise(mut commands: Commands) {
        commands.queue(World::shrink_to_fit);
        let parent = commands.spawn(A(1));
        commands.spawn(ChildOf(parent));
    }
    let mut world = World::new();
    let burst: Vec<_> = world.spawn_batch([(); 10]).collect();
    burst.into_iter().for_each(|entity| world.despawn(entity).unwrap());
    world.run_system::<promise>().unwrap();
    assert_eq!((world.len(), world.__check_invariants()), (2, Ok(())));
}
