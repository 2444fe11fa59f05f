use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ecs_core::prelude::*;

use crate::support::*;

#[derive(Family)]
#[family(all(A), none(Wreck), filter = |a: &A| a.0 <= 0)]
struct Dying;

fn members<F: Family>(world: &World) -> Vec<Entity> {
    world.members::<F>().collect()
}

/// Logs `+` with the value on entering `Dying`, and `-` with it on leaving.
fn comings_and_goings(world: &mut World) -> Recorder<String> {
    let value = |world: &World, entity| world.get::<A>(entity).unwrap().0;
    let recorder =
        Recorder::new(world, move |event: &OnEnter<Dying>, world| format!("+{}", value(world, event.entity)));
    recorder.add(world, move |event: &OnExit<Dying>, world| format!("-{}", value(world, event.entity)));
    recorder
}

#[test]
fn matcher_calls_combine_in_any_order() {
    let mut world = World::new();
    let all = [
        world.spawn((A(1), B(1))),
        world.spawn((A(1), Marker)),
        world.spawn(A(1)),
        world.spawn((A(1), B(1), Wreck)),
        world.spawn(B(1)),
    ];
    let verdicts = |matcher: Matcher| all.map(|entity| matcher.matches(&world, entity));
    assert_eq!(
        verdicts(Matcher::new().none::<Wreck>().any::<B>().all::<A>().any::<Marker>()),
        [true, true, false, false, false]
    );
    assert_eq!(
        verdicts(Matcher::new().any::<(Marker, B)>().all::<A>().none::<Wreck>()),
        [true, true, false, false, false]
    );
    assert_eq!(verdicts(Matcher::new()), [true; 5]);
    assert!(!Matcher::new().matches(&world, Entity::DANGLING));
}

#[test]
fn filters_require_their_components_and_all_must_pass() {
    fn is_not_first(entity: Entity) -> bool {
        entity.slot() > 0
    }
    #[derive(Family)]
    #[family(filter = |a: &A, b: Option<&B>| a.0 > b.map_or(0, |b| b.0), filter = is_not_first)]
    struct Winning;
    let mut world = World::new();
    let all = [
        world.spawn(A(1)),
        world.spawn((A(5), B(1))),
        world.spawn(A(1)),
        world.spawn((A(1), B(5))),
        world.spawn(B(-1)),
    ];
    assert_eq!(members::<Winning>(&world), all[1..3]);
    world.track_family::<Winning>();
    world.disable::<B>(all[3]).unwrap();
    world.get_mut::<B>(all[1]).unwrap().0 = 9;
    assert_eq!(members::<Winning>(&world), all[2..4]);
}

#[test]
fn membership_sees_every_kind_of_write() {
    #[system(parallel)]
    fn negate(a: &mut A) {
        a.0 = -a.0;
    }
    let mut world = World::new();
    let all: Vec<_> = world.spawn_batch((1..=4).map(A)).collect();
    world.track_family::<Dying>();
    world.get_mut::<A>(all[3]).unwrap().0 = -4;
    world.query_mut::<Mut<A>>().get_mut(all[0]).unwrap().0 = -1;
    assert_eq!(members::<Dying>(&world), [all[0], all[3]]);
    world.run_system::<negate>().unwrap();
    assert_eq!(members::<Dying>(&world), [all[1], all[2]]);
    world.query_mut::<&mut A>().chunks_mut().for_each(|chunk| chunk[1].0 = 7);
    assert_eq!(members::<Dying>(&world), [all[2]]);
}

#[test]
fn filters_run_only_on_what_was_handed_out() {
    let (mut world, calls) = (World::new(), Arc::new(AtomicUsize::new(0)));
    let all: Vec<_> = world.spawn_batch((0..1000).map(A)).collect();
    world.spawn_batch((0..10).map(|n| (A(n), B(n))));
    let counter = calls.clone();
    let family = world.add_family(Matcher::new().filter(move |_: &A| counter.fetch_add(1, Relaxed) < usize::MAX));
    let look = |world: &mut World| {
        world.members_of(family).count();
        world.update().unwrap();
        calls.swap(0, Relaxed)
    };
    assert_eq!((look(&mut world), look(&mut world)), (1010, 0));
    world.get_mut::<A>(all[5]);
    world.get_mut::<A>(all[5]);
    world.query_mut::<&mut A>().iter().count();
    world.query_mut::<&mut B>().for_each(|_| {});
    world.insert(all[6], Marker).unwrap();
    assert_eq!(look(&mut world), 1);
    world.query_mut::<&mut A>().filtered::<With<B>>().for_each(|_| {});
    assert_eq!(look(&mut world), 10);
}

#[test]
fn structural_changes_are_announced_at_once_and_exits_can_read_the_data() {
    let mut world = World::new();
    let (already_in, story) = (world.spawn(A(-9)), comings_and_goings(&mut world));
    let entity = world.spawn(A(0));
    world.insert(entity, Wreck).unwrap();
    world.remove::<Wreck>(entity).unwrap();
    world.disable::<A>(entity).unwrap();
    world.enable::<A>(entity).unwrap();
    world.insert(entity, A(5)).unwrap();
    world.insert(entity, A(-1)).unwrap();
    world.remove::<A>(entity).unwrap();
    world.despawn(already_in).unwrap();
    assert_eq!(story.take(), ["+0", "-0", "+0", "-0", "+0", "-5", "+-1", "--1", "--9"]);
}

#[test]
fn plain_writes_are_announced_at_the_sync_unless_they_are_undone() {
    let mut world = World::new();
    let ([wavers, falls], story) = ([1, 2].map(|n| world.spawn(A(n))), comings_and_goings(&mut world));
    world.query_mut::<&mut A>().for_each(|a| a.0 = 0);
    assert_eq!(members::<Dying>(&world), [wavers, falls]);
    world.insert(wavers, Marker).unwrap();
    world.get_mut::<A>(wavers).unwrap().0 = 1;
    assert!(story.take().is_empty());
    world.update().unwrap();
    assert_eq!(story.take(), ["+0"]);
}

#[test]
fn systems_see_a_family_as_earlier_systems_left_it() {
    #[system]
    fn wound(a: &mut A) {
        a.0 -= 2;
    }
    #[system]
    fn count(dying: Members<Dying>, mut log: ResMut<Log>) {
        assert!(dying.iter().all(|entity| dying.contains(entity)));
        log.add(dying.len());
    }
    #[system(filter = In<Dying>, parallel)]
    fn revive(a: &mut A) {
        a.0 += 100;
    }
    let mut world = logging_world();
    world.spawn_batch((0..300).map(|n| A(n % 3 + 1)));
    assert_eq!(log_of_frame::<(wound, count, revive)>(&mut world), "200");
    assert!(all_a(&world).into_iter().eq([99, 100, 1].repeat(100)));
}

#[test]
fn in_works_on_a_family_that_is_not_tracked_and_inside_or() {
    let mut world = World::new();
    let all = [world.spawn(A(0)), world.spawn(A(1)), world.spawn((A(2), Marker))];
    for _ in 0..2 {
        let query = world.query::<Entity>().filtered::<Or<(In<Dying>, With<Marker>)>>();
        assert!(query.iter().eq([all[0], all[2]]) && !query.contains(all[1]));
        world.track_family::<Dying>();
    }
}

#[test]
fn a_system_cannot_read_a_family_behind_the_schedules_back() {
    #[system]
    fn sneak(all: Query<Entity>) {
        all.filtered::<With<A>>().filtered::<In<Dying>>();
    }
    #[system]
    fn clash<F: Family>(_a: &mut A, _members: Members<F>) {}
    assert!(panic_of(|| World::new().run_system::<sneak>()).contains("put `In<Dying>` in the type"));
    assert_error(World::new().run_system::<clash<Dying>>(), "`_a` writes `A` while `_members`");
}

#[test]
fn a_run_time_family_has_events_until_it_is_removed() {
    let mut world = World::new();
    let family = world.add_family(Dying::matcher().all::<B>());
    world.on_enter(family, |event, _, commands| _ = commands.insert(event.entity, Marker)).unwrap();
    let leaving = world.on_exit(family, |event, _, commands| _ = commands.remove::<Marker>(event.entity)).unwrap();
    let [stays, leaves] = [(); 2].map(|()| world.spawn((A(0), B(0))));
    world.remove::<B>(leaves).unwrap();
    assert!(world.members_of(family).eq([stays]) && world.has::<Marker>(stays) && !world.has::<Marker>(leaves));

    world.remove_family(family).unwrap();
    let successor = world.add_family(Matcher::new());
    assert_eq!(world.members_of(family).count(), 0);
    assert_error(world.try_members_of(family), "this family has been removed");
    assert_error(world.remove_family(family), "has been removed");
    assert_error(world.on_enter(family, |_, _, _| {}), "has been removed");
    assert_error(world.unobserve(leaving), "removed already");
    assert_error(World::new().try_members_of(successor), "another world");
    let derived = world.track_family::<Dying>();
    assert_error(world.remove_family(derived), "a derived family stays tracked");
}

#[test]
fn a_filter_that_panics_leaves_the_world_usable() {
    #[derive(Family)]
    #[family(filter = |a: &A| 10 / a.0 > 0)]
    struct Brittle;
    let mut world = World::new();
    let [breaks, fine] = [1, -1].map(|n| world.spawn(A(n)));
    world.track_family::<Brittle>();
    world.query_mut::<&mut A>().for_each(|a| a.0 = if a.0 == 1 { 0 } else { 1 });
    panic_of(|| members::<Brittle>(&world));
    assert_eq!(members::<Brittle>(&world), [fine]);

    panic_of(|| world.spawn(A(0)));
    panic_of(|| world.add_family(Brittle::matcher()));
    world.get_mut::<A>(breaks).unwrap().0 = 2;
    assert_eq!((world.update(), members::<Brittle>(&world), world.len()), (Ok(()), vec![breaks, fine], 3));
}
