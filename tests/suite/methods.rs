//! Behaviours and handlers.

use ecs_core::prelude::*;

use crate::support::*;

#[derive(Component)]
#[required(A)]
struct Climber(i32);

#[behaviour(manual)]
impl Climber {
    fn on_added(&mut self, a: &A, log: Option<ResMut<Log>>) {
        self.0 += 1;
        log.into_iter().for_each(|mut log| log.add(format!("added{}", a.0)));
    }

    fn on_update(&self, a: &mut A, b: Option<&B>) {
        a.0 += self.0 + b.map_or(0, |b| b.0);
    }

    fn on_removed(&self, entity: Entity, a: &A, mut commands: Commands) {
        commands.insert(entity, B(a.0));
    }

    #[action]
    fn jump(&mut self, #[arg] by: &i32, a: &mut A, mut calls: Local<i32>, mut deferred: Deferred) -> (i32, i32) {
        (a.0, *calls) = (a.0 + by, *calls + 1);
        deferred.spawn(Marker);
        (a.0, *calls)
    }

    #[action]
    fn shout(&self, mut log: ResMut<Log>, #[arg] word: impl ToString) {
        log.add(word);
    }
}

#[test]
fn hooks_run_with_no_schedule_however_the_component_comes_and_goes() {
    let mut world = logging_world();
    let all: Vec<_> = world.spawn_batch([1, 2].map(|n| (Climber(0), A(n)))).collect();
    world.insert(all[0], Climber(5)).unwrap();
    world.disable::<Climber>(all[0]).unwrap();
    world.remove::<Climber>(all[0]).unwrap();
    world.despawn(all[1]).unwrap();
    assert_eq!(
        (take_log(&mut world), world.update(), world.get(all[0])),
        ("added1 added2".into(), Ok(()), Some(&B(1)))
    );
}

#[test]
fn a_disabled_behaviour_does_not_update_and_a_disabled_sibling_is_injected() {
    #[system(before = Climber)]
    fn reset(a: &mut A) {
        a.0 *= 100;
    }
    let mut world = logging_world();
    let all = [(); 3].map(|()| world.spawn((Climber(0), A(1), B(10))));
    world.disable::<Climber>(all[1]).unwrap();
    world.disable::<A>(all[2]).unwrap();
    world.disable::<B>(all[2]).unwrap();
    log_of_frame::<(Climber, reset)>(&mut world);
    assert_eq!(all.map(|entity| world.get::<A>(entity).unwrap().0), [111, 100, 12]);
}

#[test]
fn an_action_takes_arguments_keeps_state_and_applies_its_commands() {
    let mut world = World::new();
    let (climber, other) = (world.spawn((Climber(0), A(1))), world.spawn(A(1)));
    assert_eq!([5, 2].map(|by| Climber::jump_on(&mut world, climber, &by)), [Ok((6, 1)), Ok((8, 2))]);
    assert_eq!(world.query::<&Marker>().count(), 2);
    assert_error(Climber::jump_on(&mut world, other, &1), "entity 1v1 has no `Climber`");
    assert_error(Climber::jump_on(&mut world, Entity::DANGLING, &1), "not alive");
    assert_error(Climber::shout_on(&mut world, climber, "hi"), "`Climber::shout`: the world has no resource `Log`");
}

#[derive(Event)]
struct Whistle;

#[derive(Resource, Default)]
struct Referee(#[entity_link(skip)] Vec<(Entity, &'static str)>);

#[handler(listens(A, B), manual, rate = 200)]
impl Referee {
    fn register(&mut self, event: &OnAnyAdd) {
        self.0.push((event.entity, event.component.name()));
    }

    fn unregister(&mut self, event: &OnAnyRemove) {
        let registered = self.0.iter().position(|entry| *entry == (event.entity, event.component.name()));
        self.0.remove(registered.unwrap());
    }

    fn tick(&self, mut log: ResMut<Log>) {
        log.add(self.0.len());
    }

    #[observer]
    fn stop(&self, _: &Whistle, mut commands: Commands) {
        self.0.iter().for_each(|&(entity, _)| commands.despawn(entity));
    }
}

#[test]
fn a_handler_is_told_what_exists_and_every_register_is_matched() {
    let mut world = logging_world();
    let parent = world.spawn((A(0), B(0), Marker));
    assert_error(Schedule::builder().with::<Referee>().build(&mut world), "no resource `Referee`");
    world.insert_resource(Referee::default());
    assert_eq!(log_of_frame::<(Referee, Referee)>(&mut world), "2 2");
    assert_eq!(log_of_frame::<Referee>(&mut world), "2 2");

    let all = [(); 4].map(|()| world.spawn((A(0), ChildOf(parent))));
    world.insert(all[0], A(1)).unwrap();
    world.exchange::<A>(all[1], B(1)).unwrap();
    world.take(all[2]).unwrap();
    assert_eq!(world.resource::<Referee>().unwrap().0.len(), 5);
    world.trigger(Whistle);
    assert!(world.is_empty() && world.resource::<Referee>().unwrap().0.is_empty());
}

#[test]
fn a_handler_listens_to_all_or_to_nothing() {
    #[derive(Resource)]
    struct Counter<const ALL: bool>(usize);
    #[handler(listens(all), manual)]
    impl Counter<true> {
        fn register(&mut self, _: &OnAnyAdd) {
            self.0 += 1;
        }
    }
    #[handler(listens(), manual)]
    impl Counter<false> {
        fn register(&mut self, _: &OnAnyAdd) {
            self.0 += 1;
        }
    }
    let mut world = World::new();
    world.insert_resource(Counter::<true>(0));
    world.insert_resource(Counter::<false>(0));
    world.spawn(Wreck);
    schedule::<(Counter<true>, Counter<false>)>(&mut world);
    world.spawn((A(0), Marker));
    assert_eq!((world.resource::<Counter<true>>().unwrap().0, world.resource::<Counter<false>>().unwrap().0), (3, 0));
}
