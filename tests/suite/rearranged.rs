//! A query's entities in pairs, sorted, from a list, and in groups.

use ecs_core::prelude::*;

use crate::support::*;

#[derive(Component)]
#[component(tracked)]
struct Score(i32);

#[derive(Component)]
struct Follows(#[entity_link] Option<Entity>);

/// `A(0)` to `A(count - 1)`, in three tables, with every fifth disabled.
fn scattered(count: i32) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let spawn = |number| match number % 3 {
        0 => world.spawn(A(number)),
        1 => world.spawn((A(number), B(0))),
        _ => world.spawn((A(number), Marker)),
    };
    let all: Vec<_> = (0..count).map(spawn).collect();
    all.iter().step_by(5).for_each(|&entity| world.disable::<A>(entity).unwrap());
    (world, all)
}

#[test]
fn each_unordered_pair_comes_once_in_the_querys_order() {
    for count in [0, 2, 3, 200] {
        let (mut world, _) = scattered(count);
        let (order, mut pairs) = (all_a(&world), Vec::new());
        world.query_mut::<&mut A>().for_each_pair(|a, b| pairs.push((a.0, b.0)));
        let expected = (0..order.len()).flat_map(|first| order[first + 1..].iter().map(move |&second| (first, second)));
        assert_eq!(pairs, expected.map(|(first, second)| (order[first], second)).collect::<Vec<_>>());
    }
}

#[test]
fn a_pair_may_read_through_links() {
    let mut world = World::new();
    let (team, other) = (world.spawn(B(1)), world.spawn(B(2)));
    world.spawn_batch([Some(team), None, Some(other), Some(team)].map(|leader| (A(0), Follows(leader))));
    world.query_mut::<(&mut A, Via<Follows, &B>)>().for_each_pair(|(a, mine), (b, theirs)| {
        a.0 += theirs.0;
        b.0 += mine.0;
    });
    assert_eq!(all_a(&world), [3, 0, 2, 3]);
}

#[test]
fn sorting_is_stable() {
    let (mut world, _) = scattered(100);
    let mut expected = all_a(&world);
    expected.sort_by_key(|number| number % 7);
    let mut query = world.query_mut::<&mut A>();
    assert!(query.iter_sorted_by_key(|a| a.0 % 7).map(|a| a.0).eq(expected.iter().copied()));
    assert!(query.iter_sorted_by(|a, b| (a.0 % 7).cmp(&(b.0 % 7))).map(|a| a.0).eq(expected.iter().copied()));
    assert!(query.iter_sorted_by_mut(|a, b| (a.0 % 7).cmp(&(b.0 % 7))).map(|a| a.0).eq(expected.iter().copied()));
    let all: Vec<&mut A> = query.iter_sorted_by_key_mut(|a| a.0 % 7).collect();
    assert!(all.into_iter().map(|a| std::mem::take(&mut a.0)).eq(expected));
    assert!(all_a(&world).iter().all(|&number| number == 0));
}

#[test]
fn only_the_entities_that_a_sorted_loop_reaches_count_as_changed() {
    let mut world = World::new();
    let all = [3, 9, 5].map(|score| world.spawn(Score(score)));
    world.update().unwrap();
    world.query_mut::<&mut Score>().iter_sorted_by_key_mut(|score| score.0).next_back().unwrap().0 += 1;
    assert_eq!(world.query::<Entity>().filtered::<Changed<Score>>().single(), Ok(all[1]));
}

#[test]
fn a_list_is_followed_with_its_repeats_and_without_what_does_not_match() {
    let (mut world, all) = scattered(8);
    world.despawn(all[2]).unwrap();
    let list = [all[7], all[0], all[2], all[1], all[7], Entity::DANGLING];
    let mut query = world.query_mut::<&mut A>();
    query.for_each_many(list, |a| a.0 += 10);
    assert_eq!(query.iter_many(list.iter()).map(|a| a.0).collect::<Vec<_>>(), [27, 11, 27]);
}

#[test]
fn groups_come_in_the_order_of_their_targets() {
    let mut world = World::new();
    let [first, second] = [(); 2].map(|()| world.spawn(()));
    let leaders = [Some(second), Some(first), None, Some(second), Some(first)];
    let all: Vec<_> = (0..).zip(leaders).map(|(number, leader)| world.spawn((A(number), Follows(leader)))).collect();
    world.spawn(A(9));
    world.disable::<Follows>(all[4]).unwrap();
    let query = world.query::<&A>();
    let groups: Vec<_> =
        query.groups::<Follows>().map(|(leader, all)| (leader, all.len(), all.map(|a| a.0).collect())).collect();
    assert_eq!(groups, [(first, 1, vec![1]), (second, 2, vec![0, 3])]);
}

#[test]
fn a_system_must_declare_the_link_that_it_groups_by_unless_that_is_immutable() {
    #[system(manual)]
    fn declared(all: Query<&A>, followers: Query<&Follows>, mut log: ResMut<Log>) {
        log.add(all.groups::<ChildOf>().count() + followers.groups::<Follows>().count());
    }
    #[system(manual)]
    fn undeclared(all: Query<&A, With<Follows>>) {
        _ = all.groups::<Follows>();
    }
    let mut world = logging_world();
    let leader = world.spawn(());
    world.spawn((A(0), ChildOf(leader), Follows(Some(leader))));
    assert_eq!(log_of_frame::<declared>(&mut world), "2");
    assert!(panic_of(|| world.run_system::<undeclared>()).contains("add `&Follows` to the data"));
}

#[derive(Family)]
#[family(all(Score), filter = |score: &Score| score.0 > 0)]
struct Scoring;

#[test]
fn a_family_hears_of_every_write_made_through_a_query_of_its_members() {
    type Members<'w> = Query<'w, &'static mut Score, In<Scoring>>;
    #[system(manual)]
    fn track(_: Query<&Score, In<Scoring>>) {}
    let ways: [fn(Members<'_>, [Entity; 3]); 5] = [
        |mut query, all| query.get_many_mut(all).unwrap().into_iter().for_each(|score| score.0 = 0),
        |mut query, all| query.for_each_many(all, |score| score.0 = 0),
        |mut query, _| query.for_each_pair(|a, b| (a.0, b.0) = (0, 0)),
        |mut query, _| query.iter_mut().collect::<Vec<_>>().into_iter().for_each(|score| score.0 = 0),
        |mut query, _| {
            let sorted: Vec<_> = query.iter_sorted_by_key_mut(|score| score.0).collect();
            sorted.into_iter().for_each(|score| score.0 = 0);
        },
    ];
    for (number, zero_all) in ways.into_iter().enumerate() {
        let mut world = World::new();
        let all = [world.spawn(Score(1)), world.spawn(Score(2)), world.spawn((Score(3), Follows(None)))];
        world.run_system::<track>().unwrap();
        zero_all(world.query_mut::<&mut Score>().filtered::<In<Scoring>>(), all);
        world.update().unwrap();
        assert_eq!(world.members::<Scoring>().count(), 0, "way {number}");
    }
}
