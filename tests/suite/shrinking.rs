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
