use std::collections::HashSet;

use ecs_core::prelude::*;

use crate::support::*;

#[test]
fn an_entity_and_its_option_are_eight_bytes() {
    assert_eq!((size_of::<Entity>(), size_of::<Option<Entity>>()), (8, 8));
}

#[test]
fn entities_are_ordered_by_slot_and_survive_bits() {
    let mut world = World::new();
    let [first, second] = [(); 2].map(|()| world.spawn(()));
    world.despawn(first).unwrap();
    let reused = world.spawn(());
    assert!(first < reused && reused < second);
    assert_eq!(Entity::from_bits(reused.to_bits()), Some(reused));
    assert_eq!(Entity::from_bits(0), None);
    assert_eq!(reused.to_string(), "0v2");
}

#[test]
fn handles_that_were_never_given_out_are_dead() {
    let mut world = World::new();
    let gone = world.spawn(A(1));
    world.despawn(gone).unwrap();
    let next_generation = Entity::from_bits(gone.to_bits() + 1).unwrap();
    for entity in [Entity::DANGLING, next_generation, Entity::from_bits(7 << 32 | 1).unwrap()] {
        assert!(!world.is_alive(entity));
    }
}

#[test]
fn one_slot_serves_many_generations_and_old_handles_stay_dead() {
    let mut world = World::new();
    let mut dead = Vec::new();
    for round in 0..10_000 {
        let entity = world.spawn(A(round));
        world.insert(entity, B(round)).unwrap();
        assert_eq!((entity.slot(), world.get(entity)), (0, Some(&A(round))));
        assert!(dead.iter().rev().step_by(1024).all(|&old| !world.is_alive(old)));
        world.despawn(entity).unwrap();
        dead.push(entity);
    }
    assert!(dead.iter().all(|&old| !world.is_alive(old)));
    assert_eq!(dead.into_iter().collect::<HashSet<_>>().len(), 10_000);
}

#[test]
fn every_call_refuses_a_dead_entity_by_name() {
    let mut world = World::new();
    let dead = world.spawn(A(1));
    world.despawn(dead).unwrap();
    let heir = world.spawn(A(2));
    let text = "entity 0v1 is not alive";
    assert_error(world.despawn(dead), text);
    assert_error(world.insert(dead, A(3)), text);
    assert_error(world.remove::<A>(dead), text);
    assert_error(world.exchange::<A>(dead, B(3)), text);
    assert_error(world.remove_by_name(dead, "Wreck"), text);
    assert_error(world.take(dead), text);
    assert_eq!((world.get::<A>(dead), world.has::<A>(dead)), (None, false));
    assert_eq!((world.get(heir), world.len()), (Some(&A(2)), 1));
}

#[test]
fn moving_one_entity_leaves_the_others_their_values() {
    let mut world = World::new();
    let all: Vec<_> = (0..5).map(|n| world.spawn((A(n), Slot(n.to_string())))).collect();
    world.insert(all[0], B(9)).unwrap();
    world.despawn(all[1]).unwrap();
    assert_eq!(world.remove::<A>(all[2]), Ok(A(2)));
    for n in [0, 2, 3, 4] {
        assert_eq!(world.get(all[n]), Some(&Slot(n.to_string())));
        assert_eq!(world.get(all[n]), (n != 2).then_some(&A(n as i32)));
    }
}

#[test]
fn values_of_every_size_move_whole() {
    macro_rules! sizes {
        ($($size:literal)*) => {$({
            let bytes = |seed: u8| Slot::<[u8; $size]>(std::array::from_fn(|at| seed.wrapping_add(at as u8)));
            let mut world = World::new();
            let all = [10, 50, 90].map(|seed| (world.spawn(bytes(seed)), seed));
            world.insert(all[0].0, Marker).unwrap();
            for (entity, seed) in all {
                assert_eq!(world.get(entity), Some(&bytes(seed)));
            }
        })*};
    }
    sizes!(0 1 3 4 7 8 9 16 17 32 33 64 65 200);
}

#[test]
fn insert_adds_and_replaces_in_one_call() {
    let mut world = World::new();
    let entity = world.spawn(A(1));
    world.insert(entity, (A(2), B(3))).unwrap();
    world.insert(entity, B(4)).unwrap();
    assert_eq!((world.get(entity), world.get(entity)), (Some(&A(2)), Some(&B(4))));
}

#[test]
fn remove_bundle_takes_all_or_nothing() {
    let mut world = World::new();
    let entity = world.spawn((A(1), B(2)));
    assert_error(world.remove_bundle::<(A, Marker)>(entity), "entity 0v1 has no `Marker`");
    assert_error(world.remove_bundle::<(A, A)>(entity), "`A` appears twice");
    assert_eq!(world.remove_bundle::<(B, A)>(entity), Ok((B(2), A(1))));
    assert!(world.is_alive(entity));
}

#[test]
fn exchanging_a_type_for_itself_gives_back_the_old_value() {
    let mut world = World::new();
    let entity = world.spawn(Slot("old".to_owned()));
    assert_eq!(world.exchange(entity, Slot("new".to_owned())), Ok(Slot("old".to_owned())));
    assert_eq!(world.get(entity), Some(&Slot("new".to_owned())));
}

#[test]
fn a_derived_bundle_nests_and_comes_back() {
    #[derive(Bundle, Debug, PartialEq)]
    struct Inner(A, Marker);
    #[derive(Bundle, Debug, PartialEq)]
    struct Outer<T> {
        inner: Inner,
        extra: T,
    }
    let mut world = World::new();
    let entity = world.spawn((Outer { inner: Inner(A(1), Marker), extra: B(2) }, Wreck));
    assert_eq!(names(&world, entity), ["A", "B", "Marker", "Wreck"]);
    assert_eq!(world.remove_bundle(entity), Ok(Outer { inner: Inner(A(1), Marker), extra: B(2) }));
}

#[test]
fn a_batch_gives_the_ids_and_order_of_single_spawns() {
    let worn = || {
        let mut world = World::new();
        let all: Vec<_> = (0..6).map(|n| world.spawn(A(n))).collect();
        [4, 0, 2].into_iter().for_each(|n| world.despawn(all[n]).unwrap());
        world
    };
    let (mut batched, mut singly) = (worn(), worn());
    // `filter` hides the length, so that the batch has to grow its table as it goes.
    let list = batched.spawn_batch((10..60).filter(|_| true).map(A));
    let expected: Vec<_> = (10..60).map(|n| singly.spawn(A(n))).collect();

    assert_eq!((list.len(), list.get(49), list.get(50)), (50, Some(expected[49]), None));
    assert!(list.iter().rev().eq(expected.iter().rev().copied()));
    assert_eq!(list.collect::<Vec<_>>(), expected);
    assert!(batched.query::<(Entity, &A)>().iter().eq(singly.query::<(Entity, &A)>().iter()));
}

#[test]
fn an_empty_batch_changes_no_later_order() {
    let mut world = World::new();
    assert!(world.spawn_batch(Vec::<(A, B)>::new()).is_empty());
    world.spawn(A(1));
    world.spawn((A(2), B(0)));
    assert_eq!(all_a(&world), [1, 2]);
}

#[test]
fn clear_ends_every_entity_and_keeps_resources() {
    let mut world = logging_world();
    let old = [world.spawn(A(1)), world.spawn(())];
    world.clear();
    assert!(world.is_empty() && world.resource::<Log>().is_some());
    world.spawn_batch([A(2), A(3)]);
    assert!(old.iter().all(|&entity| !world.is_alive(entity)));
}

#[test]
fn later_removals_stay_visible_until_update_and_may_repeat() {
    let mut world = World::new();
    let (doomed, trimmed) = (world.spawn(A(1)), world.spawn((A(2), B(2))));
    for _ in 0..2 {
        world.despawn_later(doomed);
        world.remove_later::<A>(doomed);
        world.remove_later::<B>(trimmed);
    }
    assert!(world.is_alive(doomed) && world.has::<B>(trimmed));
    world.update().unwrap();
    assert_eq!((world.is_alive(doomed), names(&world, trimmed)), (false, vec!["A"]));
}

#[test]
fn later_removals_go_in_order_and_a_refusal_is_reported_once() {
    let mut world = World::new();
    let [wrong, right] = [(); 2].map(|()| world.spawn((Lift, Position(0))));
    world.remove_later::<Position>(wrong);
    world.remove_later::<Position>(wrong);
    world.remove_later::<Lift>(right);
    world.remove_later::<Position>(right);

    let error = world.update().unwrap_err();
    assert!(matches!(error, Error::StillRequired { entity, .. } if entity == wrong));
    assert!(names(&world, right).is_empty());
    assert_eq!(world.update(), Ok(()));
}

#[test]
fn worlds_are_isolated_and_cross_threads() {
    let (mut one, other) = (World::new(), World::new());
    let entity = one.spawn(A(1));
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(one.get(entity), Some(&A(1))));
        scope.spawn(move || assert!(!other.is_alive(entity)));
    });
}
