use ecs_core::prelude::*;

use crate::support::*;

#[test]
fn a_disabled_component_is_there_but_does_not_match() {
    let mut world = World::new();
    let entity = world.spawn((Lift, Position(3)));
    world.disable::<Position>(entity).unwrap();
    world.disable::<Position>(entity).unwrap();
    assert_eq!(
        (world.get(entity), world.has::<Position>(entity), world.is_enabled::<Position>(entity)),
        (Some(&Position(3)), true, false)
    );
    assert_eq!(world.query::<(&Lift, Option<&Position>, Has<Position>)>().single(), Ok((&Lift, None, true)));
    assert_error(world.query::<&Position>().get(entity), "does not match");
    assert_error(world.remove::<Position>(entity), "`Lift` requires `Position`");

    let all = || world.query::<Entity>();
    let counts = [
        all().filtered::<With<Position>>().count(),
        all().filtered::<Without<Position>>().count(),
        all().filtered::<Disabled<Position>>().count(),
    ];
    assert_eq!(counts, [0, 0, 1]);
    world.enable::<Position>(entity).unwrap();
    assert_eq!(world.query::<&Position>().single(), Ok(&Position(3)));
}

#[test]
fn only_a_component_that_is_there_can_be_disabled() {
    let mut world = World::new();
    let entity = world.spawn(B(1));
    assert_error(world.disable::<A>(entity), "entity 0v1 has no `A`");
    assert_error(world.enable::<A>(entity), "has no `A`");
    assert_error(world.disable::<A>(Entity::DANGLING), "not alive");
}

#[test]
fn the_flag_follows_its_value_through_moves_and_replacement_but_not_removal() {
    let mut world = World::new();
    let all: Vec<_> = world.spawn_batch((0..3).map(A)).collect();
    world.disable::<A>(all[2]).unwrap();
    world.despawn(all[0]).unwrap();
    world.spawn(A(3));
    assert_eq!(all_a(&world), [1, 3]);
    world.insert(all[2], A(8)).unwrap();
    world.insert(all[2], (A(9), Marker)).unwrap();
    assert_eq!(all_a(&world), [3, 1]);
    world.exchange::<A>(all[2], A(10)).unwrap();
    assert_eq!(all_a(&world), [3, 1, 10]);
}

#[test]
fn disabling_moves_no_data_and_loops_run_over_the_stretches_between() {
    let mut world = World::new();
    let all: Vec<_> = world.spawn_batch((0..300).map(|n| (A(n), B(n)))).collect();
    let address = std::ptr::from_ref(world.get::<A>(all[64]).unwrap());
    [0, 63, 64, 256].into_iter().for_each(|row| world.disable::<A>(all[row]).unwrap());
    (128..192).for_each(|row| world.disable::<B>(all[row]).unwrap());
    assert_eq!(address, std::ptr::from_ref(world.get::<A>(all[64]).unwrap()));

    assert!(world.query::<&A>().chunks().map(<[A]>::len).eq([62, 191, 43]));
    let optional = world.query::<(&A, Option<&B>)>();
    assert!(optional.chunks().map(|(a, b)| (a[0].0, b.is_some())).eq([
        (1, true),
        (65, true),
        (128, false),
        (192, true),
        (257, true)
    ]));
}

#[test]
fn systems_and_commands_heed_the_flag() {
    #[system(parallel)]
    fn tick(entity: Entity, a: &mut A, mut deferred: Deferred) {
        a.0 += 1;
        deferred.disable::<A>(entity);
    }
    #[system]
    fn wake(_awake: Query<&mut B, With<A>>, asleep: Query<(Entity, &mut B), Disabled<A>>, mut commands: Commands) {
        for (entity, _) in asleep.into_iter().filter(|(_, b)| b.0 % 2 == 0) {
            commands.enable::<A>(entity);
        }
    }
    let mut world = World::new();
    let all = world.spawn_batch((0..20_000).map(|n| (A(0), B(n))));
    let mut schedule = schedule::<(tick, wake)>(&mut world);
    (0..3).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    assert!(all.map(|entity| world.get::<A>(entity).unwrap().0).eq([2, 1].repeat(10_000)));
}
