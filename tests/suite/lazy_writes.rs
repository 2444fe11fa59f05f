//! Links and families look again at a `Mut<T>` only if it is written through.

use std::sync::{Arc, Mutex};

use ecs_core::prelude::*;

use crate::support::*;

#[derive(Component)]
struct Leash(#[entity_link] Option<Entity>);

#[derive(Family)]
#[family(filter = |a: &A| a.0 < 0)]
struct Overdrawn;

fn numbered(count: i32) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = (0..count).map(|n| world.spawn(A(n))).collect();
    (world, entities)
}

fn negate(mut a: Mut<A>, is_chosen: impl Fn(i32) -> bool) {
    if is_chosen(a.0) {
        a.0 = -a.0;
    }
}

#[test]
fn a_filter_is_asked_only_about_what_is_written() {
    #[system]
    fn negate_few(a: Mut<A>) {
        negate(a, |n| n == 64 || n == 299);
    }
    let (mut world, entities) = numbered(300);
    let asked = Arc::new(Mutex::new(Vec::new()));
    let kept = asked.clone();
    let family = world.add_family(Matcher::new().filter(move |a: &A| {
        kept.lock().unwrap().push(a.0);
        a.0 < 0
    }));
    asked.lock().unwrap().clear();

    assert_eq!(world.query_mut::<Mut<A>>().into_iter().map(|a| a.0).max(), Some(299));
    world.query_mut::<Mut<A>>().for_each(|a| negate(a, |_| false));
    world.update().unwrap();
    assert_eq!(*asked.lock().unwrap(), [0; 0]);

    world.run_system::<negate_few>().unwrap();
    assert_eq!(world.members_of(family).collect::<Vec<_>>(), [entities[64], entities[299]]);
    assert_eq!(*asked.lock().unwrap(), [-64, -299]);
}

#[test]
fn every_way_to_write_through_a_mut_is_seen() {
    #[system(parallel)]
    fn in_parallel(a: Mut<A>) {
        negate(a, |n| n == 70);
    }
    let ways: [fn(&mut World, Entity); 8] = [
        |world, _| world.query_mut::<Mut<A>>().into_iter().for_each(|a| negate(a, |n| n == 70)),
        |world, _| world.query_mut::<Option<Mut<A>>>().for_each(|a| negate(a.unwrap(), |n| n == 70)),
        |world, _| world.query_mut::<Mut<A>>().par_for_each(|a| negate(a, |n| n == 70)),
        |world, _| world.run_system::<in_parallel>().unwrap(),
        |world, _| world.query_mut::<Mut<A>>().chunks_mut().next().unwrap()[70].0 = -1,
        |world, entity| world.query_mut::<Mut<A>>().get_mut(entity).unwrap().0 = -1,
        |world, entity| world.query_mut::<Mut<A>>().get_many_mut([entity]).unwrap()[0].0 = -1,
        |world, _| {
            let mut all: Vec<_> = world.query_mut::<Mut<A>>().into_iter().collect();
            all.swap_remove(70).into_inner().0 = -1;
        },
    ];
    for (way, write) in ways.into_iter().enumerate() {
        let (mut world, entities) = numbered(130);
        let entered = Recorder::new(&mut world, |event: &OnEnter<Overdrawn>, _| event.entity);
        write(&mut world, entities[70]);
        assert_eq!(world.members::<Overdrawn>().collect::<Vec<_>>(), [entities[70]], "way {way}");
        world.update().unwrap();
        assert_eq!(entered.take(), [entities[70]], "way {way}");
    }
}

#[test]
fn a_write_follows_its_entity_when_rows_move_before_anyone_looks() {
    for step in [1, 3, 33] {
        let (mut world, entities) = numbered(100);
        world.track_family::<Overdrawn>();
        world.query_mut::<Mut<A>>().for_each(|a| negate(a, |n| n % step == 0));
        for &entity in entities.iter().step_by(2) {
            world.insert(entity, Marker).unwrap();
        }
        let expected: Vec<_> = entities.iter().copied().step_by(step as usize).skip(1).collect();
        assert_eq!(world.members::<Overdrawn>().collect::<Vec<_>>(), expected);
        assert_eq!(world.query::<Entity>().filtered::<In<Overdrawn>>().count(), expected.len());
    }
}

#[test]
fn many_loops_with_no_sync_between_lose_no_write() {
    let (mut world, entities) = numbered(100);
    world.track_family::<Overdrawn>();
    for round in 1..100 {
        world.query_mut::<Mut<A>>().for_each(|a| negate(a, |n| n == round));
    }
    assert_eq!(world.members::<Overdrawn>().collect::<Vec<_>>(), entities[1..]);
}

#[test]
fn disjoint_queries_hold_muts_of_one_table_at_once() {
    #[system]
    fn negate_ends(mut on: Query<Mut<A>, With<Marker>>, mut off: Query<Mut<A>, Disabled<Marker>>) {
        let (on, off): (Vec<_>, Vec<_>) = (on.iter_mut().collect(), off.iter_mut().collect());
        on.into_iter().chain(off).for_each(|a| negate(a, |n| n == 1 || n == 98));
    }
    let mut world = World::new();
    let entities: Vec<_> = (0..100).map(|n| world.spawn((A(n), Marker))).collect();
    entities.iter().step_by(2).for_each(|&entity| world.disable::<Marker>(entity).unwrap());
    world.track_family::<Overdrawn>();
    world.run_system::<negate_ends>().unwrap();
    assert_eq!(world.members::<Overdrawn>().collect::<Vec<_>>(), [entities[1], entities[98]]);
}

#[test]
fn a_loop_writes_through_muts_under_its_own_family() {
    #[system(filter = In<Overdrawn>)]
    fn settle(a: Mut<A>) {
        negate(a, |n| n > -1400);
    }
    let (mut world, entities) = numbered(1500);
    world.track_family::<Overdrawn>();
    world.query_mut::<Mut<A>>().for_each(|a| negate(a, |n| n % 50 == 0));
    world.run_system::<settle>().unwrap();
    assert_eq!(world.members::<Overdrawn>().collect::<Vec<_>>(), [entities[1400], entities[1450]]);
}

#[test]
fn a_link_that_is_written_through_a_mut_is_followed() {
    let mut world = World::new();
    let post = world.spawn(());
    let dogs: Vec<_> = (0..100).map(|_| world.spawn(Leash(None))).collect();
    for (dog, mut leash) in world.query_mut::<(Entity, Mut<Leash>)>() {
        if dog == dogs[3] || dog == dogs[99] {
            leash.0 = Some(post);
        }
    }
    world.remove::<Leash>(dogs[0]).unwrap();
    assert_eq!(world.sources::<Leash>(post).collect::<Vec<_>>(), [dogs[3], dogs[99]]);
    world.despawn(post).unwrap();
    assert_eq!(world.query::<&Leash>().iter().filter_map(|leash| leash.0).count(), 0);
}
