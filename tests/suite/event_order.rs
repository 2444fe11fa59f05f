//! Events reach observers in the order sent, and observers run in the order added.

use std::sync::{Arc, Mutex};

use ecs_core::prelude::*;

use crate::support::*;

#[derive(Event, Clone)]
struct Knock(u32);
#[derive(Event, Clone)]
struct Chime(u32);
/// Nobody observes it, unless a test says so.
#[derive(Event, Clone)]
struct Rustle(u32);

fn listen(world: &mut World) -> Recorder<String> {
    let heard = Recorder::new(world, |knock: &Knock, _| format!("k{}", knock.0));
    heard.add(world, |chime: &Chime, _| format!("c{}", chime.0));
    heard
}

fn heard_in_update(world: &mut World, heard: &Recorder<String>) -> String {
    world.update().unwrap();
    heard.take().join(" ")
}

#[test]
fn writers_commands_and_the_world_share_one_order() {
    #[system]
    fn make_noise(
        mut knocks: EventWriter<Knock>,
        mut chimes: EventWriter<Chime>,
        mut rustles: EventWriter<Rustle>,
        mut commands: Commands,
    ) {
        knocks.send(Knock(1));
        knocks.send(Knock(2));
        rustles.send(Rustle(0));
        chimes.send(Chime(3));
        commands.trigger(Chime(100));
        knocks.send(Knock(4));
        commands.send(Chime(5));
        commands.spawn(Marker);
        commands.queue(|world| world.send(Chime(6)));
        knocks.send(Knock(7));
    }
    let mut world = World::new();
    let heard = listen(&mut world);
    world.send(Chime(0));
    world.run_system::<make_noise>().unwrap();
    world.send(Knock(8));
    assert_eq!(heard_in_update(&mut world, &heard), "c100 c0 k1 k2 c3 k4 c5 c6 k7 k8");
}

#[test]
fn an_observers_commands_come_before_the_next_event_and_its_events_after_the_next_update() {
    #[observer]
    fn answer(knock: &Knock, mut chimes: EventWriter<Chime>, mut commands: Commands) {
        chimes.send(Chime(knock.0 + 10));
        commands.trigger(Chime(knock.0 + 100));
    }
    let mut world = World::new();
    let heard = listen(&mut world);
    world.observe::<answer>();
    world.send(Knock(1));
    world.send(Knock(2));
    world.send(Chime(3));
    assert_eq!(heard_in_update(&mut world, &heard), "k1 c101 k2 c102 c3");
    assert_eq!(heard_in_update(&mut world, &heard), "c11 c12");
}

#[test]
fn an_observer_that_is_added_during_an_update_hears_the_rest() {
    let mut world = logging_world();
    world.on(|_: &Knock, _, commands| {
        commands.queue(|world| {
            world.on(|&Rustle(n): &Rustle, _, commands| {
                commands.queue(move |world| world.resource_mut::<Log>().unwrap().add(n));
            });
        });
    });
    (0..3).for_each(|n| world.send(Rustle(n)));
    world.send(Knock(0));
    (3..6).for_each(|n| world.send(Rustle(n)));
    world.update().unwrap();
    assert_eq!(take_log(&mut world), "3 4 5");
}

#[test]
fn a_slow_reader_gets_each_event_once_whether_or_not_it_is_observed() {
    #[system]
    fn read_some(mut knocks: EventReader<Knock>, mut log: ResMut<Log>) {
        knocks.read().take(3).for_each(|knock| log.add(knock.0));
    }
    #[system]
    fn read_all(mut knocks: EventReader<Knock>, mut log: ResMut<Log>) {
        knocks.read().for_each(|knock| log.add(knock.0));
    }
    for run in [World::run_system::<read_some>, World::run_system::<read_all>] {
        let mut world = logging_world();
        run(&mut world).unwrap();
        for n in 0..200 {
            world.send(Knock(n));
            world.send(Rustle(n));
            if n == 100 {
                listen(&mut world);
            }
            if n % 7 == 0 {
                world.update().unwrap();
            }
            if n % 5 == 0 {
                run(&mut world).unwrap();
            }
        }
        (0..70).for_each(|_| run(&mut world).unwrap());
        assert_eq!(take_log(&mut world), (0..200).map(|n| n.to_string()).collect::<Vec<_>>().join(" "));
    }
}

#[test]
fn a_snapshot_from_an_observer_has_the_events_that_are_still_to_come() {
    let mut world = World::new();
    let heard = listen(&mut world);
    let snapshots = Recorder::new(&mut world, |_: &Knock, world| world.snapshot().unwrap());
    world.send(Knock(1));
    world.send(Knock(2));
    world.send(Rustle(0));
    world.send(Chime(3));
    world.send(Knock(4));
    assert_eq!(heard_in_update(&mut world, &heard), "k1 k2 c3 k4");
    for (snapshot, rest) in snapshots.take().iter().zip(["k2 c3 k4", "c3 k4", ""]) {
        world.restore(snapshot).unwrap();
        assert_eq!(heard_in_update(&mut world, &heard), rest);
    }
}

#[test]
fn observers_keep_their_order_as_many_come_and_go() {
    let (mut world, ran) = (World::new(), Arc::new(Mutex::new(Vec::new())));
    let mut present = Vec::new();
    for n in 0..600_usize {
        let [on_knock, on_spawn] = [ran.clone(), ran.clone()];
        let ids = [
            world.on(move |_: &Knock, _, _| on_knock.lock().unwrap().push(n)),
            world.on(move |_: &OnSpawn, _, _| on_spawn.lock().unwrap().push(n)),
        ];
        present.push((n, ids));
        // They grow in number for a while, and then dwindle to none.
        let leaving = if n % 200 < 120 { n % 2 } else { 2 };
        for _ in 0..leaving.min(present.len()) {
            for id in present.remove(n * 31 % present.len()).1 {
                world.unobserve(id).unwrap();
                assert!(matches!(world.unobserve(id), Err(Error::UnknownObserver { .. })));
            }
        }
        world.trigger(Knock(0));
        world.spawn(());
        let expected: Vec<_> = present.iter().map(|(n, _)| *n).collect();
        assert_eq!(std::mem::take(&mut *ran.lock().unwrap()), expected.repeat(2));
    }
}
