//! Events that are in flight.

use super::*;

#[derive(Event, Clone, Serialize, Deserialize)]
struct Pong(#[serde(serialize_with = "refuse_zero")] u32);

fn refuse_zero<S: serde::Serializer>(value: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    if *value == 0 { Err(serde::ser::Error::custom("not zero")) } else { serializer.serialize_u32(*value) }
}

#[observer(manual)]
fn on_ping(ping: &Ping, mut log: ResMut<Log>) {
    log.add(format!("ping{}", ping.0));
}

#[observer(manual)]
fn on_pong(pong: &Pong, mut log: ResMut<Log>) {
    log.add(format!("pong{}", pong.0));
}

#[system(manual)]
fn hear_two_pongs(mut pongs: EventReader<Pong>, mut log: ResMut<Log>) {
    pongs.read().take(2).for_each(|pong| log.add(pong.0));
}

#[test]
fn an_observer_counts_every_event_across_saves() {
    #[system(manual)]
    fn send(mut pings: EventWriter<Ping>) {
        pings.send(Ping(0));
    }
    for way in WAYS {
        let (mut world, mut count) = (logging_world(), 0);
        for _ in 0..10 {
            let mut game = schedule::<(send, on_ping)>(&mut world);
            run(&mut game, &mut world, 10);
            count += take_log(&mut world).split(' ').count();
            world = Kept::of(&world, way).relaunch();
        }
        assert_eq!(count, 99);
    }
}

#[test]
fn events_of_several_types_keep_their_order_and_are_delivered_once() {
    for way in WAYS {
        let mut world = logging_world();
        let _game = schedule::<hear>(&mut world);
        world.send(Ping(1));
        world.update().unwrap();
        world.send(Pong(2));
        world.send(Ping(3));
        world.send(Pong(4));
        let mut world = Kept::of(&world, way).relaunch();
        assert_eq!(log_of_frame::<(hear, on_ping, on_pong)>(&mut world), "pong2 ping3 pong4 1 3");
    }
}

#[test]
fn events_that_a_writer_has_yet_to_order_are_in_a_save() {
    #[system(manual)]
    fn send(mut pings: EventWriter<Ping>) {
        pings.send(Ping(7));
    }
    #[system(manual)]
    fn relaunch(world: &World) {
        for way in WAYS {
            assert_eq!(log_of_frame::<on_ping>(&mut Kept::of(world, way).relaunch()), "ping7");
        }
    }
    log_of_frame::<(send, relaunch)>(&mut logging_world());
}

#[test]
fn a_first_run_reads_what_was_sent_since_the_last_update() {
    for way in WAYS {
        let mut world = logging_world();
        world.send(Ping(9));
        world.update().unwrap();
        let kept = Kept::of(&world, way);
        for _ in 0..2 {
            for number in [5, 1] {
                world.send(Ping(number));
                world.run_system::<hear>().unwrap();
            }
            assert_eq!(take_log(&mut world), "5 1");
            kept.put_in(&mut world);
            world.send(Ping(8));
            world.update().unwrap();
        }
    }
}

#[test]
fn a_run_system_reader_goes_on_however_late_it_is_first_called() {
    for way in WAYS {
        let mut world = logging_world();
        world.run_system::<hear>().unwrap();
        world.send(Ping(1));
        world.update().unwrap();
        let mut world = Kept::of(&world, way).relaunch();
        world.send(Ping(2));
        world.update().unwrap();
        world.run_system::<hear>().unwrap();
        assert_eq!(take_log(&mut world), "1 2");
    }
}

#[test]
fn the_readers_of_observers_and_hooks_go_on() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Ear;
    #[behaviour(manual)]
    impl Ear {
        fn on_added(&self, mut pings: EventReader<Ping>, mut log: ResMut<Log>) {
            pings.read().for_each(|ping| log.add(format!("hook{}", ping.0)));
        }
    }
    #[observer(manual)]
    fn on_a(_: &OnAdd<A>, mut pings: EventReader<Ping>, mut log: ResMut<Log>) {
        pings.read().for_each(|ping| log.add(format!("observer{}", ping.0)));
    }
    for way in WAYS {
        let mut world = logging_world();
        world.observe::<on_a>();
        world.send(Ping(1));
        world.spawn(Ear);
        world.send(Ping(2));
        world.update().unwrap();
        assert_eq!(take_log(&mut world), "hook1");
        let mut world = Kept::of(&world, way).relaunch();
        world.observe::<on_a>();
        world.spawn(A(0));
        world.spawn(Ear);
        assert_eq!(take_log(&mut world), "observer1 observer2 hook2");
    }
}

#[test]
fn an_event_that_cannot_be_written_is_dropped_and_the_others_keep_their_places() {
    for format in FORMATS {
        let mut world = logging_world();
        let _game = schedule::<hear_two_pongs>(&mut world);
        world.run_system::<hear_two_pongs>().unwrap();
        [0, 1, 0, 2].into_iter().for_each(|number| world.send(Pong(number)));
        world.update().unwrap();
        world.run_system::<hear_two_pongs>().unwrap();
        [0, 3].into_iter().for_each(|number| world.send(Pong(number)));
        world.send(Ping(4));
        assert_eq!(world.unsaved(), ["Pong"]);

        let mut world = Kept::of(&world, Some(format)).relaunch();
        assert!(world.unsaved().is_empty());
        world.run_system::<hear_two_pongs>().unwrap();
        assert_eq!(log_of_frame::<(hear_two_pongs, on_ping, on_pong)>(&mut world), "2 3 pong3 ping4 1 2");
    }
}

#[test]
fn what_a_save_would_drop_is_listed_and_is_no_error() {
    #[derive(Event)]
    struct Opaque;
    #[derive(Event, Serialize, Deserialize)]
    struct Lopsided {
        #[serde(skip_serializing)]
        _needed: u8,
    }
    #[derive(Event, Serialize, Deserialize)]
    struct Found<T>(T);
    register_event!(Found<u8>);
    #[derive(Event, Serialize, Deserialize)]
    #[event(transient)]
    struct Click;

    let mut world = World::new();
    world.send(Opaque);
    world.send(Lopsided { _needed: 1 });
    world.send(Found(1_u8));
    world.send(Found(1_u16));
    world.send(Click);
    assert_eq!(world.unsaved(), ["Found<u16>", "Lopsided", "Opaque"]);
    let folder = tempfile::tempdir().unwrap();
    for path in ["a.json", "a.ron", "a.sav"].map(|name| folder.path().join(name)) {
        world.save_file(&path).unwrap();
        let mut other = World::new();
        other.load_file(&path).unwrap();
        let heard = Recorder::new(&mut other, |found: &Found<u8>, _| found.0);
        heard.add(&mut other, |_: &Click, _| 0);
        other.update().unwrap();
        assert_eq!(heard.take(), [1]);
    }
    world.update().unwrap();
    assert!(world.unsaved().is_empty());
}

#[test]
fn an_event_that_the_program_can_no_longer_read_is_dropped() {
    let save = r#"{ "ecs_core_save": 2, "entities": {},
        "events": { "Ping": [1, "two", 3], "Gone": [{}] },
        "ledger": { "events": { "order": [["Ping", 2], ["Gone", 1], ["Ping", 18446744073709551615], ["Pong", 5]] },
            "functions": [{ "name": "hear", "module": "suite::going_on", "cursors": [["Ping", 2], ["Gone", 0]] }] } }"#;
    let mut world = logging_world();
    assert_eq!(world.load_with(save.as_bytes(), Format::Json, LoadOptions::new()).unwrap().skipped, ["Gone", "Ping"]);
    world.run_system::<hear>().unwrap();
    assert_eq!(log_of_frame::<on_ping>(&mut world), "3 ping1 ping3");
}

#[test]
fn a_merge_brings_no_event() {
    let mut scene = World::new();
    scene.send(Ping(1));
    let mut world = logging_world();
    world.merge(json(&scene).as_bytes(), Format::Json).unwrap();
    assert_eq!(log_of_frame::<on_ping>(&mut world), "");
}

#[test]
fn a_reader_that_the_game_has_lost_keeps_no_events() {
    let mut world = logging_world();
    let _game = schedule::<(idle, hear)>(&mut world);
    world.send(Ping(1));
    let mut world = Kept::of(&world, Some(Format::Json)).relaunch();
    let mut game = schedule::<idle>(&mut world);
    run(&mut game, &mut world, 1);
    assert!(!json(&world).contains("Ping"));
}

#[test]
fn a_reader_whose_owner_never_comes_is_given_up() {
    let mut world = logging_world();
    drop(Schedule::builder().name("gone").with::<hear>().build(&mut world).unwrap());
    (0..=1 << 20).for_each(|number| world.send(Ping(number)));
    world.update().unwrap();
    assert!(json(&world).len() < 1000);
}

#[test]
fn a_replaced_or_forgotten_schedule_keeps_no_events() {
    let named = |world: &mut World| Schedule::builder().name("game").with::<hear>().build(world).unwrap();
    let mut world = logging_world();
    let (_old, mut new) = (named(&mut world), named(&mut world));
    world.send(Ping(123_456));
    run(&mut new, &mut world, 1);
    assert!(!json(&world).contains("123456"));
    drop(new);
    world.send(Ping(654_321));
    world.update().unwrap();
    assert!(json(&world).contains("654321"));
    world.forget_schedule("game");
    assert!(!json(&world).contains("654321"));
}

#[test]
fn states_that_change_together_all_exit_before_any_is_entered() {
    #[derive(State, Clone, Debug, PartialEq)]
    struct Level(u8);
    #[derive(State, Clone, Debug, PartialEq)]
    struct Weather(u8);

    let mut world = World::new();
    world.insert_resource(Level(0));
    world.insert_resource(Weather(0));
    let both =
        |world: &World| format!("{}{}", world.resource::<Level>().unwrap().0, world.resource::<Weather>().unwrap().0);
    let told = Recorder::new(&mut world, move |_: &OnStateExit<Level>, world| format!("-level {}", both(world)));
    told.add(&mut world, move |_: &OnStateExit<Weather>, world| format!("-weather {}", both(world)));
    told.add(&mut world, move |_: &OnStateEnter<Level>, world| format!("+level {}", both(world)));
    told.add(&mut world, move |_: &OnStateEnter<Weather>, world| format!("+weather {}", both(world)));
    world.set_state(Level(1));
    world.set_state(Weather(1));
    world.update().unwrap();
    assert_eq!(told.take(), ["-level 00", "-weather 00", "+level 11", "+weather 11"]);
}
