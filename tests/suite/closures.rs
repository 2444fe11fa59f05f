//! Closures as systems, and reaching systems by name.

use std::time::Duration;

use ecs_core::prelude::*;

use crate::support::*;

#[derive(Event)]
struct Ping(u32);

#[system(manual)]
fn typed(mut log: ResMut<Log>) {
    log.add("typed");
}

fn logging(word: String) -> impl FnMut(ResMut<Log>) + Send {
    move |mut log| log.add(&word)
}

#[test]
fn a_closure_keeps_what_it_captures_and_reports_its_failures() {
    let (mut world, mut calls) = (World::new(), 0);
    world.spawn(A(0));
    let count = move |mut all: Query<&mut A>, mut commands: Commands| {
        calls += 1;
        all.for_each(|a| a.0 += calls);
        commands.spawn(B(0));
        if calls == 3 { Err("three") } else { Ok(()) }
    };
    let mut game = Schedule::builder().with_fn("count", count).with_fn("nothing", || {}).build(&mut world).unwrap();
    (0..2).for_each(|_| game.run(&mut world, FRAME).unwrap());
    assert_error(game.run(&mut world, FRAME), "system `count` failed: three");
    assert_eq!((all_a(&world), world.len()), (vec![6], 4));
}

#[test]
fn closures_of_one_type_are_told_apart_and_ordered_by_name() {
    let mut world = logging_world();
    let mut builder = Schedule::builder();
    for number in 1..=3 {
        builder = builder.with_fn(format!("say{number}"), logging(number.to_string()));
    }
    let mut game = builder
        .with::<typed>()
        .with_fn("whole", |world: &mut World| world.resource_mut::<Log>().unwrap().add("whole"))
        .configure_named("say1", |config| config.after::<typed>())
        .configure_named("say2", |config| config.after_named("say1"))
        .configure_named("typed", |config| config.before_named("say3"))
        .configure_named("whole", |config| config.stage(Stage::First))
        .build(&mut world)
        .unwrap();
    game.run(&mut world, FRAME).unwrap();
    assert_eq!(take_log(&mut world), "whole typed 1 2 3");
}

#[test]
fn a_closure_is_checked_when_the_schedule_is_built() {
    #[observer(manual)]
    fn on_ping(_: &Ping) {}
    type Addition = fn(ScheduleBuilder) -> ScheduleBuilder;
    let cases: [(Addition, _); 8] = [
        (|it| it.with_fn("clash", |_: Query<&mut A>, _: Query<&A>| {}), "`parameter 1` writes `A` while `parameter 2`"),
        (|it| it.with_fn("each", |_: &mut A| {}), "a closure runs once a turn"),
        (|it| it.with_fn("each", |_: (Res<Time>, Entity)| {}), "a closure runs once a turn"),
        (|it| it.with_fn("typed", || {}), "already has a system named `typed`"),
        (|it| it.with_fn("", || {}), "cannot be empty"),
        (|it| it.configure_named("tpyed", |config| config), "no system `tpyed`, only `typed`"),
        (|it| it.configure::<typed>(|config| config.after_named("gone")), "no system `gone`"),
        (|it| it.with::<on_ping>().configure_named("on_ping", |config| config), "`on_ping` is an observer"),
    ];
    for (spoil, text) in cases {
        assert_error(spoil(Schedule::builder().with::<typed>()).build(&mut World::new()), text);
    }
}

#[test]
fn a_closure_goes_on_by_its_name_after_a_takeover() {
    let build = |world: &mut World| {
        let hear = |pings: Inbox<Ping>, mut log: ResMut<Log>| pings.iter().for_each(|ping| log.add(ping.0));
        Schedule::builder().name("game").with_fn("hear", hear).build(world).unwrap()
    };
    let mut world = logging_world();
    let _old = build(&mut world);
    world.send(Ping(1));
    build(&mut world).run(&mut world, FRAME).unwrap();
    assert_eq!(take_log(&mut world), "1");
}

#[test]
fn a_system_that_is_not_enabled_is_held_off_as_by_a_condition() {
    #[system(manual, rate = 200)]
    fn hear(mut pings: EventReader<Ping>, time: Res<Time>, mut log: ResMut<Log>) {
        log.add(format!("{}:{}", time.frame(), pings.read().count()));
    }
    let mut world = logging_world();
    let mut game = schedule::<hear>(&mut world);
    for is_enabled in [true, false, true] {
        game.set_enabled("hear", is_enabled).unwrap();
        assert_eq!(game.is_enabled("hear"), Ok(is_enabled));
        world.send(Ping(0));
        game.run(&mut world, FRAME).unwrap();
    }
    assert_eq!(take_log(&mut world), "1:1 2:0 5:1 6:0");
    assert_error(game.set_enabled("haer", false), "no system `haer`");
}

#[test]
fn systems_of_one_name_are_reached_by_their_modules() {
    mod other {
        #[ecs_core::system(manual)]
        pub fn typed() {}
    }
    let mut world = logging_world();
    let mut game = schedule::<(typed, other::typed)>(&mut world);
    assert_error(game.set_enabled("typed", false), "`suite::closures::typed`, `suite::closures::other::typed`");
    game.set_enabled("suite::closures::typed", false).unwrap();
    game.run(&mut world, FRAME).unwrap();
    assert_eq!((&*take_log(&mut world), game.is_enabled("suite::closures::other::typed")), ("", Ok(true)));
}

#[test]
fn timings_have_each_systems_last_run() {
    #[derive(Resource)]
    struct Nap(Duration);
    #[system(manual)]
    fn nap(nap: Res<Nap>) {
        if !nap.0.is_zero() {
            std::thread::sleep(nap.0);
        }
    }
    const LONG: Duration = Duration::from_millis(200);
    for threads in [1, 2] {
        let mut world = logging_world();
        let mut game = Schedule::builder().with::<(typed, nap)>().threads(threads).build(&mut world).unwrap();
        assert_eq!(game.timings(), [("typed", Duration::ZERO), ("nap", Duration::ZERO)]);
        for length in [Duration::ZERO; 100].into_iter().chain([LONG, Duration::ZERO]) {
            world.insert_resource(Nap(length));
            game.run(&mut world, FRAME).unwrap();
            assert_eq!(game.timings()[1].1 >= LONG, length == LONG);
        }
    }
}

#[test]
fn a_system_can_be_run_alone_for_a_length_of_time() {
    #[system(manual)]
    fn note(time: Res<Time>, world: &World, mut deferred: Deferred) {
        let line = format!("{:?}/{:?}", time.delta(), world.resource::<Time>().unwrap().delta());
        deferred.queue(|world| world.resource_mut::<Log>().unwrap().add(line));
    }
    let mut world = logging_world();
    world.run_system_for::<note>(Duration::from_secs(2)).unwrap();
    assert_eq!((&*take_log(&mut world), world.resource::<Time>()), ("2s/2s", None));
    log_of_frame::<note>(&mut world);
    world.run_system_for::<note>(Duration::from_secs(3)).and_then(|()| world.run_system::<note>()).unwrap();
    assert_eq!(take_log(&mut world), "3s/3s 10ms/10ms");
}
