//! Links, indexes and families come back from a snapshot as they were, wherever it was taken.

use LinkChange::Changed;
use ecs_core::prelude::*;

use crate::support::*;

#[derive(Component, Clone, Debug, PartialEq)]
struct Escorting(#[entity_link] Option<Entity>, #[entity_link] Vec<Entity>);

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(index)]
struct Squadron(i32);

#[derive(Family)]
#[family(filter = |a: &A| a.0 < 0)]
struct Damaged;

/// Two flagships, and four escorts of the first, whose links are not in the order of their ids.
fn fleet() -> (World, [Entity; 2], [Entity; 4]) {
    let mut world = World::new();
    world.track_family::<Damaged>();
    let flagships = [(); 2].map(|()| world.spawn(()));
    let escorts = [0, 1, 2, 3].map(|n| world.spawn((A(n - 1), Squadron(n % 2))));
    for n in [2, 0, 3, 1] {
        world.insert(escorts[n], Escorting(Some(flagships[0]), flagships.to_vec())).unwrap();
    }
    (world, flagships, escorts)
}

/// The escorts of each flagship, the members of each squadron, and the damaged.
fn derived(world: &World, flagships: [Entity; 2]) -> [Vec<Entity>; 5] {
    let [a, b] = flagships.map(|flagship| world.sources_by::<Escorting>(flagship, "0").collect());
    let [c, d] = [0, 1].map(|n| world.lookup(&Squadron(n)).collect());
    let mut queried: Vec<_> = world.query::<Entity>().filtered::<In<Damaged>>().iter().collect();
    queried.sort_unstable();
    assert_eq!(world.members::<Damaged>().collect::<Vec<_>>(), queried);
    [a, b, c, d, queried]
}

#[test]
fn writes_that_wait_for_a_sync_come_back_in_this_world_and_another() {
    let (mut world, flagships @ [old, new], [a, b, c, d]) = fleet();
    for (entity, mut escorting, health) in world.query_mut::<(Entity, Mut<Escorting>, &mut A)>() {
        if entity == d {
            (escorting.0, health.0) = (Some(new), -5);
        }
    }
    let snapshot = world.snapshot().unwrap();
    world.despawn(old).unwrap();
    world.insert(b, Squadron(0)).unwrap();
    world.get_mut::<A>(c).unwrap().0 = -1;

    for mut world in [world, World::new(), fleet().0] {
        let links = Recorder::new(&mut world, |event: &OnLink<Escorting>, _| (event.source, event.change));
        let entered = Recorder::new(&mut world, |event: &OnEnter<Damaged>, _| event.entity);
        for _ in 0..3 {
            world.restore(&snapshot).unwrap();
            assert_eq!(derived(&world, flagships), [vec![c, a, b], vec![d], vec![a, c], vec![b, d], vec![a, d]]);
            world.update().unwrap();
            assert_eq!((links.take(), entered.take()), (vec![(d, Changed { old, new })], vec![d]));
            world.despawn(new).unwrap();
            assert_eq!(world.get(d), Some(&Escorting(None, vec![old])));
            links.take();
        }
    }
}

#[test]
fn a_snapshot_that_is_filled_again_has_each_change_since() {
    let (mut world, flagships, [a, b, c, d]) = fleet();
    let (mut snapshot, mut other) = (Snapshot::new(), World::new());
    let changes: [&dyn Fn(&mut World); 6] = [
        &|_| {},
        &|world| world.insert(a, Squadron(1)).unwrap(),
        &|world| world.get_mut::<Escorting>(b).unwrap().0 = Some(flagships[1]),
        &|world| world.update().unwrap(),
        &|world| world.despawn(c).unwrap(),
        &|world| world.despawn(flagships[0]).unwrap(),
    ];
    for change in changes {
        change(&mut world);
        world.snapshot_into(&mut snapshot).unwrap();
        other.restore(&snapshot).unwrap();
        assert_eq!(derived(&other, flagships), derived(&world, flagships));
        other.despawn(d).unwrap();
        other.restore(&snapshot).unwrap();
        assert_eq!(derived(&other, flagships), derived(&world, flagships));
    }
    assert_eq!(derived(&other, flagships), [vec![], vec![b], vec![], vec![a, b, d], vec![a]]);
}

#[test]
fn families_and_indexes_that_came_after_the_snapshot_are_worked_out() {
    #[derive(Component, Clone, PartialEq, Eq, Hash)]
    #[component(unique)]
    struct Admiral;

    let (mut world, _, [a, b, c, d]) = fleet();
    let removed = world.add_family(Matcher::new().filter(|a: &A| a.0 == 0));
    let kept = world.add_family(Matcher::new().filter(|a: &A| a.0 == 1));
    let snapshot = world.snapshot().unwrap();
    world.remove_family(removed).unwrap();
    let added = world.add_family(Matcher::new().filter(|a: &A| a.0 == 2));
    world.insert(a, (Admiral, A(2))).unwrap();

    world.restore(&snapshot).unwrap();
    let members = [removed, kept, added].map(|family| world.members_of(family).collect::<Vec<_>>());
    assert_eq!(members, [vec![], vec![c], vec![d]]);
    assert_eq!(world.find(&Admiral), None);
    world.insert(b, Admiral).unwrap();
    assert_eq!(world.find(&Admiral), Some(b));
}

#[test]
fn a_snapshot_from_an_observer_of_an_insert_has_the_insert() {
    let (mut world, flagships, [a, b, c, d]) = fleet();
    let snapshots = Recorder::new(&mut world, |_: &OnReplace<Squadron>, world| world.snapshot().unwrap());
    world.insert(c, (Squadron(1), A(-1), Escorting(Some(flagships[1]), vec![]))).unwrap();
    world.clear();
    world.restore(&snapshots.take()[0]).unwrap();
    assert_eq!(derived(&world, flagships), [vec![a, d, b], vec![c], vec![a], vec![b, c, d], vec![a, c]]);
}

#[test]
fn a_snapshot_from_the_middle_of_a_death_has_no_dead_link_after_a_sync() {
    let (mut world, flagships @ [dead, living], escorts @ [a, b, c, d]) = fleet();
    let snapshots = Recorder::new(&mut world, |_: &OnLink<Escorting>, world| world.snapshot().unwrap());
    world.despawn(dead).unwrap();
    let snapshots = snapshots.take();
    assert_eq!(snapshots.len(), 8);
    for snapshot in &snapshots {
        for world in [&mut world, &mut World::new()] {
            world.restore(snapshot).unwrap();
            world.update().unwrap();
            assert_eq!(escorts.map(|escort| world.get(escort)), [Some(&Escorting(None, vec![living])); 4]);
            assert_eq!(derived(world, flagships), [vec![], vec![], vec![a, c], vec![b, d], vec![a]]);
            assert_eq!(world.sources::<Escorting>(living).collect::<Vec<_>>(), [c, a, d, b]);
        }
    }
}
