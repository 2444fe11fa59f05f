use std::sync::atomic::{AtomicI64, Ordering};

use ecs_core::prelude::*;

use crate::support::*;

/// `A(1)` alone, `A(2)` with `B(20)`, `A(3)` with a marker, and `B(40)` alone.
fn mixed() -> (World, [Entity; 4]) {
    let mut world = World::new();
    let all = [world.spawn(A(1)), world.spawn((A(2), B(20))), world.spawn((A(3), Marker)), world.spawn(B(40))];
    (world, all)
}

fn matching<F: QueryFilter>(world: &World) -> Vec<i32> {
    world.query::<&A>().filtered::<F>().iter().map(|a| a.0).collect()
}

#[test]
fn data_can_be_optional_or_only_asked_about() {
    let (world, all) = mixed();
    let rows: Vec<_> = world.query::<(Entity, &A, Option<&B>, Has<Marker>)>().iter().collect();
    assert_eq!(rows, [(all[0], &A(1), None, false), (all[1], &A(2), Some(&B(20)), false), (all[2], &A(3), None, true)]);
    assert_eq!(world.query::<Option<(&A, &B)>>().iter().flatten().collect::<Vec<_>>(), [(&A(2), &B(20))]);
}

#[test]
fn filters_combine() {
    let (world, _) = mixed();
    assert_eq!(matching::<With<B>>(&world), [2]);
    assert_eq!(matching::<(Without<B>, Without<Marker>)>(&world), [1]);
    assert_eq!(matching::<Or<(With<B>, With<Marker>)>>(&world), [2, 3]);
    assert_eq!(matching::<Or<((With<B>, With<Marker>), Or<(Without<B>,)>)>>(&world), [1, 3]);
    assert_eq!(matching::<Or<()>>(&world), [0; 0]);
    assert_eq!(world.query::<&A>().filtered::<Without<B>>().filtered::<Without<Marker>>().single(), Ok(&A(1)));
}

#[test]
fn a_query_sees_tables_that_are_made_after_its_first_use() {
    let mut world = World::new();
    assert!(world.query::<&A>().is_empty());
    world.spawn((A(1), Marker));
    assert_eq!(all_a(&world), [1]);
}

#[test]
fn every_loop_writes_each_row_once() {
    let (mut world, _) = mixed();
    let mut query = world.query_mut::<(&mut A, Option<&B>)>();
    let step = |(a, b): (&mut A, Option<&B>)| a.0 += b.map_or(100, |b| b.0);
    for row in &mut query {
        step(row);
    }
    query.iter_mut().for_each(step);
    query.for_each(step);
    query.par_for_each(step);
    query.into_iter().for_each(step);
    assert_eq!(all_a(&world), [501, 102, 503]);
}

#[test]
fn a_shared_borrow_of_a_mutable_query_reads() {
    let (mut world, all) = mixed();
    let query = world.query_mut::<&mut A>();
    let pairs = query.iter().flat_map(|a| query.iter().map(|other| a.0 * other.0));
    assert_eq!((pairs.sum::<i32>(), query.get(all[1])), (36, Ok(&A(2))));
}

#[test]
fn an_iterator_knows_what_is_left_partway() {
    let (mut world, _) = mixed();
    world.spawn(A(10));
    let query = world.query::<&A>();
    let mut rows = query.iter();
    rows.next();
    assert_eq!((rows.size_hint(), rows.clone().count()), ((3, Some(3)), 3));
    assert_eq!(rows.map(|a| a.0).sum::<i32>(), 15);
}

#[test]
fn chunks_are_aligned_slices_and_none_is_empty() {
    let (mut world, all) = mixed();
    world.despawn(all[2]).unwrap();
    let last = world.spawn(A(4));
    for (a, b) in world.query_mut::<(&mut A, Option<&B>)>().chunks_mut() {
        assert_eq!(a.as_ptr().addr() % 64, 0);
        a[0].0 += b.map_or(0, |b| b[0].0);
    }
    let chunks: Vec<_> = world.query::<(Entity, &A, Has<B>)>().chunks().collect();
    assert_eq!(chunks, [(&[all[0], last][..], &[A(1), A(4)][..], false), (&[all[1]], &[A(22)], true)]);
}

#[test]
fn get_tells_a_dead_entity_from_one_that_does_not_match() {
    let (mut world, all) = mixed();
    world.despawn(all[0]).unwrap();
    let mut query = world.query_mut::<&mut A>().filtered::<Without<Marker>>();
    assert_error(query.get(all[0]), "entity 0v1 is not alive");
    assert_error(query.get_mut(all[2]), "entity 2v1 does not match `Query<&mut A, Without<Marker>>`");
    assert_eq!(all.map(|entity| query.contains(entity)), [false, true, false, false]);
}

#[test]
fn get_many_mut_never_gives_one_value_twice() {
    let (mut world, all) = mixed();
    let mut query = world.query_mut::<&mut A>();
    assert_error(query.get_many_mut([all[0], all[1], all[0]]), "entity 0v1 was asked for mutably twice");
    assert_error(query.get_many_mut([all[0], all[3]]), "does not match");
    let [first, third] = query.get_many_mut([all[0], all[2]]).unwrap();
    std::mem::swap(first, third);
    assert_eq!(all_a(&world), [3, 2, 1]);
}

#[test]
fn single_counts_what_it_found() {
    let (mut world, _) = mixed();
    assert_error(world.query::<&A>().single(), "matches 3 entities");
    assert_error(world.query::<&Wreck>().single(), "matches 0 entities");
    assert_eq!(world.query_mut::<&mut A>().filtered::<With<Marker>>().single_mut(), Ok(&mut A(3)));
}

#[test]
fn data_that_aliases_itself_panics_each_time_and_names_the_type() {
    let mut world = World::new();
    for _ in 0..2 {
        assert!(panic_of(|| world.query_mut::<(&mut A, Option<&A>)>().count()).contains("borrows `A` twice"));
    }
    assert!(panic_of(|| world.query_mut::<(&mut Slot<u8>, &mut Slot<u8>)>().count()).contains("`Slot<u8>` twice"));
    assert_eq!(world.query_mut::<(&mut Slot<u8>, &mut Slot<i8>, Has<Slot<u8>>, &A, &A)>().count(), 0);
}

#[derive(QueryData)]
struct Writer<'a> {
    entity: Entity,
    a: &'a mut A,
    extra: Extra<'a, B>,
}

#[derive(QueryData, Debug)]
struct Extra<'a, T: Component>(Option<&'a T>, Has<Marker>);

#[test]
fn a_derived_struct_names_items_views_and_chunks() {
    let (mut world, all) = mixed();
    let mut query = world.query_mut::<Writer>();
    query.for_each(|Writer { a, extra, .. }| a.0 += extra.0.map_or(0, |b| b.0) + i32::from(*extra.1));
    assert_eq!(query.get_mut(all[1]).unwrap().entity, all[1]);
    assert!(query.iter().map(|view| view.a.0).eq([1, 22, 4]));
    assert!(query.chunks_mut().map(|chunk| chunk.entity[0]).eq(all[..3].iter().copied()));

    let own_type: Extra<B> = world.query::<Extra<B>>().get(all[3]).unwrap();
    assert_eq!(format!("{own_type:?}"), "Extra(Some(B(40)), false)");
}

#[test]
fn par_for_each_covers_many_uneven_tables() {
    let mut world = World::new();
    world.spawn_batch((0..100_003).map(A));
    world.spawn((A(-7), B(0)));
    world.spawn_batch((0..50_001).map(|n| (A(n), Marker)));
    let expected: i64 = all_a(&world).into_iter().map(i64::from).sum();
    let sum = AtomicI64::new(0);
    world.query::<&A>().par_for_each(|a| _ = sum.fetch_add(a.0.into(), Ordering::Relaxed));
    assert_eq!(sum.into_inner(), expected);
}

#[test]
fn many_ors_do_not_multiply() {
    type Either = Or<(With<A>, With<B>, With<Marker>, With<Position>)>;
    type Eight<F> = (F, F, F, F, F, F, F, F);
    type Many = Eight<Eight<Either>>;

    #[system]
    fn apart<F: QueryFilter>(
        mut marked: Query<&mut A, (F, With<Marker>)>,
        mut others: Query<&mut A, (F, Without<Marker>, Or<(With<B>, With<Wreck>)>)>,
    ) {
        marked.for_each(|a| a.0 += 100);
        others.for_each(|a| a.0 += 10);
    }

    let (mut world, _) = mixed();
    world.run_system::<apart<Many>>().unwrap();
    assert_eq!(matching::<Many>(&world), [1, 12, 103]);
}
