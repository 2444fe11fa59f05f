use ecs_core::prelude::*;

use crate::support::*;

/// Logs every structural event, with whether the entity has both an `A` and a `B` at that moment.
fn narrate(world: &mut World) -> Recorder<String> {
    let state = |world: &World, entity| if world.has::<A>(entity) && world.has::<B>(entity) { "!" } else { "" };
    let recorder = Recorder::new(world, move |event: &OnSpawn, world| format!("spawn{}", state(world, event.entity)));
    recorder.add(world, move |event: &OnDespawn, world| format!("despawn{}", state(world, event.entity)));
    recorder.add(world, move |event: &OnAnyAdd, world| {
        format!("+{}{}", event.component.name(), state(world, event.entity))
    });
    recorder.add(world, move |event: &OnAnyRemove, world| {
        format!("-{}{}", event.component.name(), state(world, event.entity))
    });
    recorder.add(world, |event: &OnAdd<A>, world| format!("add={}", world.get::<A>(event.entity).unwrap().0));
    recorder.add(world, |event: &OnReplace<A>, world| format!("replace={}", world.get::<A>(event.entity).unwrap().0));
    recorder.add(world, |event: &OnRemove<A>, world| format!("remove={}", world.get::<A>(event.entity).unwrap().0));
    recorder
}

#[test]
fn arrivals_come_when_the_entity_is_whole_and_departures_while_it_is() {
    let mut world = World::new();
    let story = narrate(&mut world);
    let entity = world.spawn((B(0), A(1)));
    assert_eq!(story.take(), ["spawn!", "+B!", "add=1", "+A!"]);
    world.insert(entity, A(2)).unwrap();
    world.exchange::<A>(entity, A(3)).unwrap();
    assert_eq!(story.take(), ["replace=2", "remove=2", "-A!", "add=3", "+A!"]);
    world.despawn(entity).unwrap();
    assert_eq!(story.take(), ["despawn!", "remove=3", "-A!", "-B!"]);
}

#[test]
fn every_way_in_and_out_is_announced_and_a_refusal_is_not() {
    let mut world = World::new();
    let story = narrate(&mut world);
    let all: Vec<_> = world.spawn_batch([Wreck, Wreck, Wreck]).collect();
    let built = world.spawn_built(EntityBuilder::new().with(Wreck)).unwrap();
    assert_eq!(story.take(), ["spawn", "+Wreck"].repeat(4));

    assert!(world.insert(built, (Lift, Position(0))).is_err());
    world.remove_by_name(all[0], "Wreck").unwrap();
    world.remove_later::<Wreck>(all[1]);
    world.update().unwrap();
    world.take(all[2]).unwrap();
    assert_eq!(story.take(), ["-Wreck", "-Wreck", "despawn", "-Wreck"]);
    world.clear();
    assert_eq!(story.take(), ["despawn", "despawn", "despawn", "-Wreck"]);
}

mod discovered {
    use super::*;

    #[observer]
    pub fn first(event: &OnAdd<A>, values: Query<&A>, mut calls: Local<i32>, mut log: ResMut<Log>) {
        *calls += 1;
        log.add(format!("first{}:{}", *calls, values.get(event.entity).unwrap().0));
    }

    #[observer]
    pub fn second(_: &OnAdd<A>, mut log: ResMut<Log>) {
        log.add("second");
    }
}

#[test]
fn observers_run_in_the_order_added_and_each_is_installed_once() {
    let mut world = logging_world();
    let second = world.observe::<discovered::second>();
    Schedule::discover(&mut world, "suite::observers::discovered").unwrap();
    assert_eq!(world.observe::<discovered::second>(), second);
    world.spawn(A(7));
    world.unobserve(second).unwrap();
    world.spawn(A(8));
    assert_eq!(take_log(&mut world), "second first1:7 first2:8");
    assert_error(world.unobserve(second), "removed already");
}

#[test]
fn an_observer_may_despawn_its_own_subject() {
    let mut world = World::new();
    world.on(|event: &OnAdd<A>, _, commands| commands.despawn(event.entity));
    world.on(|event: &OnRemove<B>, _, commands| commands.despawn(event.entity));
    let story = narrate(&mut world);
    let stillborn = world.spawn((A(1), B(1)));
    assert_eq!(story.take(), ["spawn!", "add=1", "+A!", "+B!", "despawn!", "remove=1", "-A!", "-B!"]);
    let stripped = world.spawn(B(2));
    assert_eq!(world.remove(stripped), Ok(B(2)));
    assert_eq!((world.is_alive(stillborn), world.len(), world.update()), (false, 0, Ok(())));
}

#[test]
fn a_long_chain_of_commands_is_a_loop_and_ends_before_the_call_returns() {
    let mut world = World::new();
    world.on(|event: &OnAdd<A>, world, commands| {
        let left = world.get::<A>(event.entity).unwrap().0;
        if left > 0 {
            commands.spawn(A(left - 1));
        }
    });
    world.spawn(A(50_000));
    assert_eq!((world.len(), world.update()), (50_001, Ok(())));
}

#[derive(Component)]
struct Tether(#[entity_link] Option<Entity>);

#[test]
fn an_endless_chain_is_cut_and_reported_and_leaves_no_link_dangling() {
    #[observer(manual)]
    fn breed(event: &OnAdd<Tether>, mut tethers: Query<&mut Tether>, mut commands: Commands) {
        tethers.get_mut(event.entity).unwrap().0 = Some(commands.spawn(Tether(None)));
    }
    let mut world = World::new();
    world.set_max_cascade(10);
    world.observe::<breed>();
    world.spawn(Tether(None));
    assert_eq!((world.len(), world.query::<&Tether>().iter().filter_map(|tether| tether.0).count()), (11, 10));
    assert_error(world.update(), "cut after 10 generations, at `breed`");
    assert_eq!(world.update(), Ok(()));
}

#[test]
fn an_endless_chain_of_writes_is_cut_too() {
    #[observer(manual)]
    fn cling(event: &OnLink<Tether>, mut tethers: Query<&mut Tether>) {
        if let LinkChange::TargetDead { target } = event.change {
            tethers.get_mut(event.source).unwrap().0 = Some(target);
        }
    }
    let mut world = World::new();
    world.set_max_cascade(10);
    world.observe::<cling>();
    let target = world.spawn(());
    let source = world.spawn(Tether(Some(target)));
    world.despawn(target).unwrap();
    assert_eq!(world.get::<Tether>(source).unwrap().0, None);
    assert_error(world.update(), "at `cling`");
}

#[test]
fn a_chain_that_multiplies_is_cut_before_it_fills_memory() {
    let mut world = World::new();
    world.on(|event: &OnReplace<A>, _, commands| (0..1500).for_each(|_| _ = commands.insert(event.entity, A(0))));
    let entity = world.spawn(A(0));
    world.insert(entity, A(1)).unwrap();
    assert_error(world.update(), "at `on<OnReplace<A>>`");
}

#[test]
fn an_observers_failures_wait_for_the_next_report() {
    #[observer(manual)]
    fn grumble(event: &OnSpawn, mut deferred: Deferred) -> Result<(), &'static str> {
        deferred.insert(event.entity, Lift);
        Err("no room")
    }
    let mut world = World::new();
    world.observe::<grumble>();
    assert!(world.try_spawn(()).is_ok());
    let error = schedule::<()>(&mut world).run(&mut world, FRAME).unwrap_err();
    let texts: Vec<_> = error.iter().map(Error::to_string).collect();
    assert!(
        texts[0] == "system `grumble` failed: no room" && texts[1].starts_with("in system `grumble`: `Lift` requires")
    );
}

#[test]
fn a_panicking_observer_stops_neither_the_change_nor_the_others() {
    let mut world = World::new();
    world.on(|_: &OnRemove<A>, _, _| panic!("observer"));
    let (parent, story) = (world.spawn(A(1)), narrate(&mut world));
    world.spawn(ChildOf(parent));
    assert_eq!(panic_of(|| world.despawn(parent)), "observer");
    assert!(world.is_empty() && story.take().contains(&"remove=1".to_owned()));
}

#[test]
fn the_world_refuses_a_generic_observer_that_conflicts() {
    #[observer]
    fn both<T: Component>(_: &OnAdd<T>, _write: Query<&mut T>, _read: Query<&A>) {}
    let mut world = World::new();
    assert!(world.try_observe::<both<B>>().is_ok());
    assert_error(world.try_observe::<both<A>>(), "`_write` writes `A` while `_read`");
}
