//! Events for one entity.

use std::sync::{Arc, Mutex};

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Event)]
#[event(bubbles = ChildOf)]
struct Damage(i32);

#[derive(Event)]
struct Poke;

#[derive(Component)]
struct Next(#[entity_link] Option<Entity>);

#[derive(Event)]
#[event(bubbles = Next)]
struct Gossip;

#[derive(Component, Clone, Serialize, Deserialize)]
#[required(A)]
struct Armour(i32);

#[behaviour(manual)]
impl Armour {
    #[observer]
    fn absorb(&mut self, event: &Targeted<Damage>, dents: &mut A, mut log: ResMut<Log>) {
        log.add(format!("armour{}", event.entity.slot()));
        dents.0 += 1;
        if self.0 >= event.0 {
            self.0 -= event.0;
            event.stop();
        }
    }
}

#[observer(manual)]
fn hear<E: Event>(event: &Targeted<E>, mut log: ResMut<Log>) {
    log.add(format!("{}>{}", event.origin.slot(), event.entity.slot()));
}

/// Three entities, each the child of the one before. The middle one has armour.
fn knight() -> (World, [Entity; 3]) {
    let mut world = logging_world();
    let body = world.spawn(());
    let helmet = world.spawn((Armour(5), A(0), ChildOf(body)));
    let plume = world.spawn(ChildOf(helmet));
    (world, [body, helmet, plume])
}

fn counter(world: &mut World, entity: Entity) -> (ObserverId, Arc<Mutex<i32>>) {
    let total = Arc::new(Mutex::new(0));
    let kept = total.clone();
    (world.on_entity(entity, move |event: &Targeted<Damage>, _, _| *kept.lock().unwrap() += event.0).unwrap(), total)
}

#[test]
fn it_bubbles_until_it_is_stopped() {
    let (mut world, [_, helmet, plume]) = knight();
    world.observe::<hear<Damage>>();
    world.trigger_on(plume, Damage(3)).unwrap();
    assert_eq!(take_log(&mut world), "2>2 armour1 2>1");
    world.trigger_on(plume, Damage(3)).unwrap();
    assert_eq!((&*take_log(&mut world), world.get(helmet)), ("2>2 armour1 2>1 2>0", Some(&A(2))));
    world.disable::<Armour>(helmet).unwrap();
    world.disable::<ChildOf>(helmet).unwrap();
    world.trigger_on(plume, Damage(1)).unwrap();
    assert_eq!(take_log(&mut world), "2>2 2>1");
}

#[test]
fn without_bubbles_it_stays_and_a_dead_entity_is_an_error() {
    let (mut world, [_, _, plume]) = knight();
    world.observe::<hear<Poke>>();
    let plain = Recorder::new(&mut world, |_: &Poke, _| ());
    world.trigger_on(plume, Poke).unwrap();
    world.despawn(plume).unwrap();
    assert!(matches!(world.trigger_on(plume, Poke), Err(Error::DeadEntity { .. })));
    assert!(world.on_entity(plume, |_: &Targeted<Poke>, _, _| {}).is_err());
    assert_eq!((&*take_log(&mut world), plain.take().len()), ("2>2", 0));
}

#[test]
fn along_a_loop_it_reaches_each_entity_once() {
    let mut world = logging_world();
    world.observe::<hear<Gossip>>();
    let [a, b, lonely] = [(); 3].map(|()| world.spawn(()));
    [(a, b), (b, a), (lonely, lonely)].into_iter().for_each(|(from, to)| world.insert(from, Next(Some(to))).unwrap());
    world.trigger_on(a, Gossip).unwrap();
    world.trigger_on(lonely, Gossip).unwrap();
    assert_eq!(take_log(&mut world), "0>0 0>1 2>2");
}

#[test]
fn it_goes_up_a_deep_chain() {
    let mut world = World::new();
    let root = world.spawn(());
    let leaf = (1..100_000).fold(root, |parent, _| world.spawn(ChildOf(parent)));
    let (_, total) = counter(&mut world, root);
    world.trigger_on(leaf, Damage(4)).unwrap();
    assert_eq!(*total.lock().unwrap(), 4);
}

#[test]
fn commands_wait_until_it_has_gone_the_whole_way() {
    #[system(manual)]
    fn strike(mut commands: Commands) {
        let parent = commands.spawn(());
        let child = commands.spawn(ChildOf(parent));
        commands.on_entity(child, move |_: &Targeted<Damage>, _, commands| commands.despawn(parent));
        commands.trigger_on(child, Damage(1));
        commands.trigger_on(child, Damage(1));
    }
    let mut world = logging_world();
    assert_eq!((&*log_of_frame::<(strike, hear<Damage>)>(&mut world), world.len()), ("1>1 1>0", 0));
}

#[test]
fn a_closure_ends_with_its_entity_or_when_it_is_removed() {
    let mut world = World::new();
    let [a, b, c] = [(); 3].map(|()| world.spawn(B(0)));
    world.despawn(c).unwrap();
    let [(of_a, total_a), (of_b, total_b)] = [a, b].map(|entity| counter(&mut world, entity));
    world.trigger_on(a, Damage(2)).unwrap();
    world.despawn(a).unwrap();
    world.unobserve(of_b).unwrap();
    world.trigger_on(b, Damage(2)).unwrap();
    assert_eq!([total_a, total_b].map(|total| Arc::into_inner(total).unwrap().into_inner().unwrap()), [2, 0]);
    assert!(world.unobserve(of_a).is_err() && world.unobserve(of_b).is_err());
}

#[test]
fn a_restore_brings_back_the_closures_of_its_time_and_a_load_ends_them() {
    let (mut world, [body, helmet, _]) = knight();
    let (_, before) = counter(&mut world, body);
    let (snapshot, mut save) = (world.snapshot().unwrap(), Vec::new());
    world.save(&mut save, Format::Json).unwrap();
    let (_, after) = counter(&mut world, body);
    world.despawn(body).unwrap();

    for world in [&mut world, &mut logging_world()] {
        world.restore(&snapshot).unwrap();
        world.trigger_on(helmet, Damage(6)).unwrap();
        world.load(&save[..], Format::Json).unwrap();
        world.trigger_on(helmet, Damage(6)).unwrap();
        assert_eq!(take_log(world), "armour1 armour1");
    }
    assert_eq!([before, after].map(|total| *total.lock().unwrap()), [12, 0]);
}
