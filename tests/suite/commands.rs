use ecs_core::prelude::*;

use crate::support::*;

#[system]
fn breed(mut commands: Commands) {
    commands.spawn(A(1));
}

#[system]
fn count<const PLACE: u8>(all: Query<&A>, mut log: ResMut<Log>) {
    log.add(all.count());
}

#[test]
fn commands_apply_at_the_end_of_the_stage() {
    #[system(stage = Last)]
    fn count_last(all: Query<&A>, log: ResMut<Log>) {
        count::<0>(all, log);
    }
    assert_eq!(log_of_frame::<(breed, count<0>, count_last)>(&mut logging_world()), "0 1");
}

#[test]
fn commands_apply_before_a_system_that_is_ordered_behind_an_issuer() {
    #[system(after = breed)]
    fn follower(all: Query<&A>, log: ResMut<Log>) {
        count::<0>(all, log);
    }
    #[system(after = count<0>)]
    fn unrelated(all: Query<&A>, log: ResMut<Log>) {
        count::<0>(all, log);
    }
    assert_eq!(log_of_frame::<(breed, count<0>, unrelated, follower, count<1>)>(&mut logging_world()), "0 0 1 1");
}

#[test]
fn commands_apply_before_an_exclusive_system() {
    #[system]
    fn exclusive(world: &mut World) {
        let count = world.len();
        world.resource_mut::<Log>().unwrap().add(count);
    }
    assert_eq!(log_of_frame::<(breed, exclusive)>(&mut logging_world()), "1");
}

#[test]
fn a_spawned_id_can_be_used_at_once_and_is_not_given_out_again() {
    #[system]
    fn eager(mut deferred: Deferred) {
        deferred.spawn(A(1));
    }
    #[system]
    fn promise(mut commands: Commands, world: &World) {
        let entity = commands.spawn(A(2));
        assert!(!world.is_alive(entity));
        commands.insert(entity, Slot(entity.to_bits()));
        for entity in commands.spawn_batch([A(3), A(4)]) {
            commands.insert(entity, Slot(entity.to_bits()));
        }
    }
    let mut world = logging_world();
    let freed = world.spawn(());
    world.despawn(freed).unwrap();
    log_of_frame::<(eager, promise)>(&mut world);
    assert_eq!(all_a(&world), [1, 2, 3, 4]);
    assert_eq!(
        world.query::<(Entity, &Slot<u64>)>().iter().filter(|(entity, own)| entity.to_bits() == own.0).count(),
        3
    );
}

#[test]
fn commands_mirror_the_world() {
    #[derive(Resource)]
    struct Flag;
    #[system]
    fn reshape(mut commands: Commands) {
        commands.clear();
        let entity =
            commands.spawn_built(EntityBuilder::new().with((A(1), B(1), Marker, Lift, Position(0), Slot(0_u8))));
        commands.exchange::<Lift>(entity, Wreck);
        commands.remove_by_name(entity, "Wreck");
        commands.remove_bundle::<(B, Marker)>(entity);
        commands.remove::<Position>(entity);
        commands.remove_later::<Slot<u8>>(entity);
        commands.insert_resource(Flag);
        commands.remove_resource::<Log>();
        commands.run_system::<breed>();
    }
    let mut world = logging_world();
    world.spawn(A(9));
    world.run_system::<reshape>().unwrap();
    world.update().unwrap();
    assert!(world.query::<Entity>().iter().all(|entity| names(&world, entity) == ["A"]));
    assert_eq!(
        (all_a(&world), world.resource::<Flag>().is_some(), world.resource::<Log>().is_some()),
        (vec![1, 1], true, false)
    );
}

#[test]
fn a_command_whose_entity_has_died_is_skipped() {
    #[system]
    fn overkill(entity: Entity, mut commands: Commands) {
        commands.despawn(entity);
        commands.despawn(entity);
        commands.insert(entity, A(1)).on_error(|error, _| panic!("{error}"));
        commands.remove::<A>(entity);
    }
    let mut world = World::new();
    world.spawn(A(0));
    assert_eq!((world.run_system::<overkill>(), world.len()), (Ok(()), 0));
}

#[test]
fn a_refused_command_is_reported_and_the_rest_apply() {
    #[system]
    fn careless(entity: Entity, mut commands: Commands) {
        commands.insert(entity, Lift);
        let stillborn = commands.try_spawn(Lift);
        commands.insert(stillborn, A(9));
        commands.insert(entity, A(1));
    }
    let mut world = World::new();
    world.spawn(());
    let error = schedule::<careless>(&mut world).run(&mut world, FRAME).unwrap_err();
    assert_eq!(
        error.iter().filter(|one| one.to_string().starts_with("in system `careless`: `Lift` requires")).count(),
        2
    );
    assert_eq!(all_a(&world), [1]);
    assert_eq!(world.spawn(()).to_string(), "1v2");
}

#[test]
fn on_error_handles_its_own_refusal_in_place() {
    #[system]
    fn careful(entity: Entity, mut commands: Commands, mut deferred: Deferred) {
        let refused = commands.insert(entity, Lift);
        deferred.insert(entity, A(1)).on_error(|error, _| panic!("{error}"));
        refused.on_error(move |error, world| {
            assert!(matches!(error, Error::MissingRequirement { required: "Position", .. }) && !world.has::<A>(entity));
            world.insert(entity, Wreck).unwrap();
        });
    }
    let mut world = World::new();
    let entity = world.spawn(());
    world.run_system::<careful>().unwrap();
    assert_eq!(names(&world, entity), ["A", "Wreck"]);
}

#[test]
fn a_panic_leaves_no_command_for_the_next_frame() {
    #[system]
    fn crash(mut commands: Commands, mut crashed: Local<bool>) {
        if !std::mem::replace(&mut *crashed, true) {
            commands.queue(|_| panic!("second"));
            commands.spawn(A(2));
            panic!("first");
        }
    }
    let mut world = logging_world();
    let mut schedule = schedule::<(breed, crash)>(&mut world);
    assert_eq!(panic_of(|| schedule.run(&mut world, FRAME)), "first");
    assert_eq!(all_a(&world), [1, 2]);
    schedule.run(&mut world, FRAME).unwrap();
    assert_eq!(all_a(&world), [1, 2, 1]);
}

#[test]
fn a_batch_of_any_bundle_is_checked_when_it_is_applied() {
    #[system]
    fn promised(mut commands: Commands) {
        assert_eq!(commands.try_spawn_batch([(A(1), Lift), (A(2), Lift)]).len(), 2);
        commands.try_spawn_batch([A(3)]);
    }
    #[system]
    fn deferred(mut deferred: Deferred) {
        deferred.try_spawn_batch([(A(4), Lift)]);
        deferred.try_spawn_batch([A(5)]);
    }

    let mut world = World::new();
    assert_error(world.run_system::<promised>(), "`Lift` requires `Position`");
    assert_error(world.run_system::<deferred>(), "`Lift` requires `Position`");
    assert_eq!(all_a(&world), [3, 5]);
}
