//! Inboxes, hooks for each value, what is disabled, the options of resources, and giving memory back.

use ecs_core::InboxIter;

use crate::*;

#[test]
fn every_entity_sees_the_whole_inbox() -> Outcome {
    #[system(parallel)]
    fn hurt(health: &mut Health, pings: Inbox<Ping>) {
        is::<(usize, bool)>((pings.len(), pings.is_empty()), (2, false));
        let each: InboxIter<'_, Ping> = pings.iter();
        gives::<&Ping>(each.rev(), &[&Ping(2), &Ping(1)]);
        for ping in (&pings).into_iter().chain(pings) {
            health.0 -= ping.0;
        }
    }
    let mut world = World::new();
    world.spawn_batch([Health(10), Health(20)]);
    world.send(Ping(1));
    world.send(Ping(2));
    world.run_system::<hurt>()?;
    gives(world.query::<&Health>().iter(), &[&Health(4), &Health(14)]);
    Ok(())
}

#[test]
#[deny(deprecated)]
fn a_loop_may_still_take_a_reader() -> Outcome {
    #[system]
    #[allow(deprecated)]
    fn hurt(health: &mut Health, mut pings: EventReader<Ping>) {
        health.0 -= pings.read().count() as i32;
    }
    let mut world = World::new();
    let player = world.spawn(Health(10));
    world.send(Ping(0));
    world.run_system::<hurt>()?;
    assert_eq!(world.get(player), Some(&Health(9)));
    Ok(())
}

#[test]
fn each_value_is_heard_of_as_it_comes_and_goes() -> Outcome {
    #[observer]
    fn free(event: &OnDiscard<Health>, all: Query<EvenDisabled<&Health>>, mut log: ResMut<Log>) -> Outcome {
        let entity: Entity = event.entity;
        log.add(-all.get(entity)?.0);
        Ok(())
    }
    let mut world = logging_world();
    world.observe::<free>();
    world.on(|event: &OnInsert<Health>, world, commands| note(commands, world.get::<Health>(event.entity).unwrap().0));
    let entity = world.spawn(Health(1));
    world.insert(entity, Health(2))?;
    let snapshot = world.snapshot()?;
    world.restore(&snapshot);
    world.disable::<Health>(entity)?;
    world.despawn(entity)?;
    assert_eq!(logged(&mut world), "1 -1 2 -2");
    Ok(())
}

#[test]
fn a_behaviour_hears_of_each_value() -> Outcome {
    #[derive(Component)]
    struct Collider(i32);

    #[behaviour]
    impl Collider {
        fn on_insert(&mut self, mut log: ResMut<Log>) {
            log.add(self.0);
        }

        fn on_discard(&self, mut log: ResMut<Log>) {
            log.add(-self.0);
        }
    }
    let mut world = logging_world();
    let entity = world.spawn(Collider(1));
    world.insert(entity, Collider(2))?;
    world.remove::<Collider>(entity)?;
    assert_eq!(logged(&mut world), "1 -1 2 -2");
    Ok(())
}

#[test]
fn removing_what_is_absent_is_no_error() -> Outcome {
    #[system]
    fn thaw(entity: Entity, mut commands: Commands) {
        let _: ecs_core::Issued<'_> = commands.remove_if_present::<Frozen>(entity);
        commands.remove_if_present::<Frozen>(entity);
    }
    let mut world = World::new();
    let entity = world.spawn((Health(1), Frozen));
    is::<Outcome<Option<Health>>>(world.remove_if_present::<Health>(entity), Ok(Some(Health(1))));
    is::<Outcome<Option<Health>>>(world.remove_if_present::<Health>(entity), Ok(None));
    world.run_system::<thaw>()?;
    assert!(!world.has::<Frozen>(entity));
    Ok(())
}

#[test]
fn a_parameter_reaches_a_disabled_component() -> Outcome {
    #[system]
    fn heal(mut health: EvenDisabled<&mut Health>) {
        health.0 += 1;
        let health: &mut Health = health.into_inner();
        health.0 *= 10;
    }
    let mut world = World::new();
    let entity = world.spawn(Health(1));
    world.disable::<Health>(entity)?;
    world.run_system::<heal>()?;
    is::<&Health>(world.query::<EvenDisabled<&Health>>().get(entity)?, &Health(20));
    Ok(())
}

#[test]
fn a_whole_entity_is_disabled() -> Outcome {
    #[system]
    fn flip(entity: EvenDisabled<Entity>, world: &World, mut deferred: Deferred) {
        let () = match world.is_entity_enabled(*entity) {
            true => deferred.disable_entity(*entity),
            false => deferred.enable_entity(*entity),
        };
    }
    let mut world = World::new();
    let (pooled, flying) = (world.spawn(Health(0)), world.spawn(Health(0)));
    is::<Outcome>(world.disable_entity(pooled), Ok(()));
    is::<[bool; 2]>([world.is_entity_enabled(pooled), world.inspect(pooled)?.enabled], [false; 2]);
    gives(world.query::<Entity>().iter(), &[flying]);
    gives(world.members::<Dying>(), &[flying]);
    world.run_system::<flip>()?;
    gives(world.query::<Entity>().iter(), &[pooled]);
    is::<Outcome>(world.enable_entity(flying), Ok(()));
    assert_eq!(world.query::<&Health>().count(), 2);
    Ok(())
}

#[derive(Resource, Default)]
#[resource(default, tracked)]
struct Volume(u8);

#[test]
fn a_resource_has_a_default_and_is_tracked() -> Outcome {
    #[system]
    fn watch<R: TrackedResource>(resource: Res<R>, mut log: ResMut<Log>) {
        let is_changed: bool = resource.is_changed();
        log.add(is_changed);
    }
    #[system]
    fn turn_up(mut volume: ResMut<Volume>) {
        is::<bool>(volume.is_changed(), true);
        volume.0 += 1;
    }
    let mut world = logging_world();
    let mut schedule = Schedule::builder().with::<watch<Volume>>().build(&mut world)?;
    schedule.run(&mut world, SECOND)?;
    schedule.run(&mut world, SECOND)?;
    world.run_system::<turn_up>()?;
    schedule.run(&mut world, SECOND)?;
    assert_eq!((logged(&mut world).as_str(), world.resource::<Volume>().unwrap().0), ("true false true", 1));
    Ok(())
}

#[test]
fn a_state_is_tracked() -> Outcome {
    #[derive(State, Clone, PartialEq)]
    #[state(tracked)]
    enum Weather {
        Sun,
        Rain,
    }
    let mut world = logging_world();
    world.insert_resource(Weather::Sun);
    let watch = |weather: Res<Weather>, mut log: ResMut<Log>| log.add(weather.is_changed());
    let mut schedule = Schedule::builder().with_fn("watch", watch).build(&mut world)?;
    for next in [Weather::Sun, Weather::Sun, Weather::Rain] {
        world.set_state(next);
        schedule.run(&mut world, SECOND)?;
    }
    assert_eq!(logged(&mut world), "true false true");
    Ok(())
}

#[test]
fn a_resource_that_is_not_tracked_keeps_its_own_is_changed() -> Outcome {
    #[derive(Resource)]
    struct Document;

    impl Document {
        fn is_changed(&self) -> &'static str {
            "its own"
        }
    }
    #[system]
    fn ask(document: Res<Document>, mut log: ResMut<Log>) {
        log.add(document.is_changed());
    }
    let mut world = logging_world();
    world.insert_resource(Document);
    world.run_system::<ask>()?;
    assert_eq!(logged(&mut world), "its own");
    Ok(())
}

#[test]
fn a_system_is_run_with_a_delta() {
    #[system]
    fn fall(position: &mut Position, time: Res<Time>) {
        position.y -= time.delta_secs() as i32;
    }
    let mut world = World::new();
    let stone = world.spawn(Position::default());
    is::<Outcome>(world.run_system_for::<fall>(SECOND * 3), Ok(()));
    assert_eq!(world.get(stone), Some(&Position { x: 0, y: -3 }));
}

#[test]
fn entering_a_state_despawns() -> Outcome {
    let mut world = World::new();
    let debris = world.spawn(DespawnOnEnter(Mode::Menu));
    world.set_state(Mode::Playing);
    world.update()?;
    is::<Mode>(world.get::<DespawnOnEnter<Mode>>(debris).unwrap().0, Mode::Menu);
    world.set_state(Mode::Menu);
    world.update()?;
    assert!(!world.is_alive(debris));
    Ok(())
}

#[test]
fn shrinking_makes_a_save_small_and_keeps_the_dead_dead() -> Outcome {
    let (mut world, mut save) = (World::new(), Vec::new());
    let burst: Vec<Entity> = world.spawn_batch((0..10_000).map(Health)).collect();
    world.clear();
    let () = world.shrink_to_fit();
    world.save(&mut save, Format::Binary)?;
    assert!(save.len() < burst.len());
    world.spawn_batch((0..10_000).map(Health));
    assert!(!burst.iter().any(|&entity| world.is_alive(entity)));
    Ok(())
}

#[test]
fn a_world_lists_the_events_that_a_save_would_drop() {
    let mut world = World::new();
    world.on(|_: &Ping, _, _| {});
    world.send(Ping(1));
    is::<Vec<String>>(world.unsaved(), vec!["Ping".into()]);
}
