//! `OnInsert`, `OnDiscard` and their hooks, `remove_if_present`, `EvenDisabled` and `DespawnOnEnter`.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Component, Clone, Serialize, Deserialize)]
struct Handle(u32);

#[behaviour(manual)]
impl Handle {
    fn on_insert(&self, mut log: ResMut<Log>) {
        log.add(format!("+{}", self.0));
    }

    fn on_discard(&self, mut log: ResMut<Log>) {
        log.add(format!("-{}", self.0));
    }
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[required(Handle = Handle(9))]
struct Door;

#[test]
fn each_value_is_inserted_once_and_discarded_once_however_it_comes_and_goes() {
    type Act = fn(&mut World, Entity);
    let acts: [(Act, _); 12] = [
        (|world, it| world.insert(it, Handle(2)).unwrap(), "-1 +2"),
        (|world, it| world.insert(it, (Handle(2), A(0))).unwrap(), "-1 +2"),
        (|world, it| world.insert(it, Door).unwrap(), ""),
        (|world, it| _ = world.exchange::<Handle>(it, Handle(2)), "-1 +2"),
        (|world, it| _ = world.remove::<Handle>(it), "-1"),
        (|world, it| world.disable::<Handle>(it).and_then(|()| world.despawn(it)).unwrap(), "-1"),
        (|world, it| _ = world.take(it).and_then(|taken| world.spawn_built(taken)), "-1 +1"),
        (|world, it| _ = world.clone_entity(it), "+1"),
        (|world, _| _ = world.spawn_batch([Door, Door]), "+9 +9"),
        (|world, _| _ = Template::new().with(Handle(3)).spawn_batch(world, 2), "+3 +3"),
        (|world, _| world.clear(), "-1"),
        (|world, it| _ = world.insert(it, (Handle(2), Lift)).unwrap_err(), ""),
    ];
    for (index, (act, expected)) in acts.into_iter().enumerate() {
        let mut world = logging_world();
        let value = |world: &World, entity| world.get::<Handle>(entity).unwrap().0;
        let told = Recorder::new(&mut world, move |event: &OnInsert<Handle>, world| {
            format!("+{}", value(world, event.entity))
        });
        told.add(&mut world, move |event: &OnDiscard<Handle>, world| format!("-{}", value(world, event.entity)));
        let entity = world.spawn(Handle(1));
        assert_eq!((&*take_log(&mut world), &*told.take().join(" ")), ("+1", "+1"));
        act(&mut world, entity);
        assert_eq!((&*take_log(&mut world), &*told.take().join(" ")), (expected, expected), "{index}");
    }
}

#[test]
fn they_stand_inside_the_events_of_the_component() {
    let mut world = World::new();
    let told = Recorder::new(&mut world, |_: &OnInsert<A>, _| "insert");
    told.add(&mut world, |_: &OnRemove<A>, _| "remove");
    told.add(&mut world, |_: &OnDiscard<A>, _| "discard");
    told.add(&mut world, |_: &OnReplace<A>, _| "replace");
    told.add(&mut world, |_: &OnAdd<A>, _| "add");
    let entity = world.spawn(A(0));
    world.insert(entity, A(1)).and_then(|()| world.despawn(entity)).unwrap();
    assert_eq!(told.take(), ["add", "insert", "discard", "replace", "insert", "discard", "remove"]);
}

#[test]
fn an_observer_of_discards_alone_hears_of_a_replacement() {
    let mut world = World::new();
    let entity = world.spawn(A(1));
    let told = Recorder::new(&mut world, |event: &OnDiscard<A>, world| world.get::<A>(event.entity).copied());
    world.insert(entity, A(2)).unwrap();
    assert_eq!(told.take(), [Some(A(1))]);
}

#[test]
fn a_restore_or_a_load_fires_neither() {
    #[derive(Component)]
    #[component(transient)]
    struct Beam(#[entity_link] Entity);
    #[behaviour(manual)]
    impl Beam {
        fn on_discard(&self, mut log: ResMut<Log>) {
            log.add("beam");
        }
    }
    let (mut world, mut save) = (logging_world(), Vec::new());
    let entity = world.spawn(Handle(1));
    let snapshot = world.snapshot().unwrap();
    world.save(&mut save, Format::Json).unwrap();
    let later = world.spawn(Handle(2));
    world.insert(entity, Beam(later)).unwrap();
    take_log(&mut world);
    world.restore(&snapshot).and_then(|()| world.load(&save[..], Format::Json)).unwrap();
    assert_eq!(take_log(&mut world), "");
    world.merge(&save[..], Format::Json).unwrap();
    assert_eq!(take_log(&mut world), "+1");
}

#[test]
fn two_systems_can_each_remove_a_component_if_it_is_present() {
    #[system]
    fn cure<const N: usize>(entity: Entity, _: &Marker, mut commands: Commands) {
        commands.remove_if_present::<Marker>(entity);
    }
    let mut world = logging_world();
    let entity = world.spawn((Marker, A(4), Lift, Position(0)));
    log_of_frame::<(cure<1>, cure<2>)>(&mut world);
    assert!(!world.has::<Marker>(entity));
    assert_eq!([(); 2].map(|()| world.remove_if_present(entity)), [Ok(Some(A(4))), Ok(None)]);
    assert_error(world.remove_if_present::<Position>(entity), "`Lift`");
    assert_error(world.remove_if_present::<A>(Entity::DANGLING), "DANGLING");
}

fn partly_disabled() -> (World, [Entity; 3]) {
    let mut world = logging_world();
    let entities = [1, 2, 3].map(|number| world.spawn((A(number), B(number))));
    world.spawn(B(4));
    world.disable::<A>(entities[0]).and_then(|()| world.disable::<B>(entities[1])).unwrap();
    (world, entities)
}

#[test]
fn even_disabled_matches_whatever_has_the_component() {
    let (mut world, entities) = partly_disabled();
    world.query_mut::<(EvenDisabled<&mut A>, &B)>().for_each(|(a, b)| a.0 += 10 * b.0);
    let all = world.query::<EvenDisabled<(&A, Option<&B>)>>();
    assert!(all.iter().map(|(a, b)| (a.0, b.is_some())).eq([(11, true), (2, true), (33, true)]));
    assert_eq!((all.get(entities[0]).unwrap().0, all.count()), (&A(11), 3));
    assert_eq!(world.query::<Option<EvenDisabled<&A>>>().iter().flatten().count(), 3);
    assert!(world.query::<EvenDisabled<&A>>().filtered::<Disabled<A>>().iter().eq([&A(11)]));
}

#[test]
fn even_disabled_is_a_parameter_a_field_and_what_an_observer_of_removals_needs() {
    #[derive(QueryData)]
    struct Both<'a> {
        a: EvenDisabled<&'a A>,
        b: &'a B,
    }
    #[system(manual)]
    fn double(mut a: EvenDisabled<&mut A>) {
        a.0 *= 2;
    }
    #[system(manual)]
    fn list(both: Both, mut log: ResMut<Log>) {
        log.add(both.a.0 + both.b.0);
    }
    #[observer(manual)]
    fn mourn(event: &OnRemove<A>, all: Query<EvenDisabled<&A>>, mut log: ResMut<Log>) {
        log.add(all.get(event.entity).unwrap().0);
    }
    let (mut world, entities) = partly_disabled();
    assert_eq!(log_of_frame::<(double, list, mourn)>(&mut world), "3 9");
    world.despawn(entities[0]).unwrap();
    assert_eq!(take_log(&mut world), "2");
}

#[test]
fn even_disabled_is_not_disjoint_from_the_disabled() {
    #[system]
    fn clash<T: Mutable>(_all: Query<EvenDisabled<&mut T>>, _off: Query<EvenDisabled<&A>, Disabled<A>>) {}
    #[system]
    fn apart<T: Mutable>(_on: Query<&mut T>, _off: Query<EvenDisabled<&mut A>, Disabled<A>>) {}
    let (mut world, _) = partly_disabled();
    assert_error(world.run_system::<clash<A>>(), "`_all` writes `A` while `_off` also borrows it");
    world.run_system::<apart<A>>().unwrap();
}

#[test]
fn entering_a_state_despawns_those_that_wait_for_it_before_anyone_is_told() {
    #[derive(State, Clone, Debug, PartialEq, Serialize, Deserialize)]
    enum Scene {
        Day,
        Night,
    }
    let mut world = World::new();
    let [dew, moth] = [Scene::Day, Scene::Night].map(|scene| world.spawn(DespawnOnEnter(scene)));
    world.disable::<DespawnOnEnter<Scene>>(dew).unwrap();
    let told = Recorder::new(&mut world, |_: &OnStateEnter<Scene>, world| world.len());
    world.set_state(Scene::Day);
    world.save(Vec::new(), Format::Json).and_then(|()| world.update()).unwrap();
    assert_eq!((told.take(), world.is_alive(moth)), (vec![1], true));
}
