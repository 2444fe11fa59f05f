//! Stages of the user's own, and their fixed steps.

use std::time::Duration;

use ecs_core::Config;
use ecs_core::prelude::*;

use crate::support::*;

#[derive(Stage)]
#[stage(after = First, before = Update, rate = 4)]
struct Fixed;

#[derive(Event)]
struct Ping(u32);

fn say(word: &'static str) -> impl FnMut(ResMut<Log>, Res<Time>) + Send {
    move |mut log, time| log.add(format!("{word}{}", time.frame()))
}

type Change = fn(Config) -> Config;

/// Each system logs its name and the number of its frame or step.
fn saying(systems: &[(&'static str, Change)]) -> ScheduleBuilder {
    let add = |builder: ScheduleBuilder, &(name, place): &(_, fn(Config) -> Config)| {
        builder.with_fn(name, say(name)).configure_named(name, place)
    };
    systems.iter().fold(Schedule::builder(), add)
}

fn log_of(builder: ScheduleBuilder, frames_ms: &[u64]) -> String {
    let mut world = logging_world();
    let mut game = builder.build(&mut world).unwrap();
    frames_ms.iter().for_each(|&ms| game.run(&mut world, Duration::from_millis(ms)).unwrap());
    take_log(&mut world)
}

#[test]
fn stages_take_their_places_among_the_built_in_ones() {
    macro_rules! stages {
        ($($Name:ident($($options:tt)*))*) => {$(
            #[derive(Stage)]
            #[stage($($options)*)]
            struct $Name;
        )*};
    }
    stages! {
        Anywhere()
        Early(before = First)
        Late(before = Last)
        Empty(after = Last)
        AfterEmpty(after = Empty)
        BeforeEmpty(after = (Update, Last), before = Empty)
    }
    let builder = saying(&[
        ("a", Config::custom_stage::<AfterEmpty>),
        ("b", Config::custom_stage::<BeforeEmpty>),
        ("c", Config::custom_stage::<Late>),
        ("d", Config::custom_stage::<Fixed>),
        ("e", Config::custom_stage::<Anywhere>),
        ("f", Config::custom_stage::<Early>),
        ("g", |config| config.stage(Stage::Last)),
        ("h", |config| config),
        ("i", |config| config.stage(Stage::First)),
        ("j", |config| config.stage(Stage::Startup)),
    ]);
    let game = builder.build(&mut World::new()).unwrap();
    let order =
        ["Startup", "Early", "First", "Fixed", "Anywhere", "Update", "Late", "Last", "BeforeEmpty", "AfterEmpty"];
    assert_eq!(game.stages().collect::<Vec<_>>(), order);
    assert!(
        game.to_mermaid().contains("subgraph Stage3_[\"Fixed\"]") && game.to_mermaid().contains("First ==> Stage3_")
    );
}

#[test]
fn an_order_that_only_the_schedule_can_see_to_be_wrong_is_refused() {
    #[derive(Stage)]
    struct X;
    #[derive(Stage)]
    struct Y;
    #[derive(Stage)]
    #[stage(after = X, before = Y)]
    struct There;
    #[derive(Stage)]
    #[stage(after = Y, before = X)]
    struct Back;
    let circle = saying(&[("a", Config::custom_stage::<There>), ("b", Config::custom_stage::<Back>)]);
    assert_error(
        circle.build(&mut World::new()),
        "stage `There` would have to run before itself, through `Back` and `X` and `Y`",
    );
    let against = saying(&[("a", |config| config.custom_stage::<Fixed>().after_named("b")), ("b", |config| config)]);
    assert_error(against.build(&mut World::new()), "`b` in stage `Update` cannot run before `a` in stage `Fixed`");
}

#[test]
fn all_the_steps_that_are_due_end_before_the_next_stage() {
    let systems = saying(&[
        ("camera", |config| config),
        ("a", Config::custom_stage::<Fixed>),
        ("b", Config::custom_stage::<Fixed>),
    ]);
    assert_eq!(log_of(systems, &[100, 700]), "camera1 a1 b1 a2 b2 a3 b3 camera2");
}

#[test]
fn systems_with_rates_of_their_own_run_in_order_of_due_time() {
    for frames in [&[1000][..], &[100; 10], &[499, 2, 499]] {
        let systems = saying(&[
            ("two", |config| config.custom_stage::<Fixed>().rate(2)),
            ("four", Config::custom_stage::<Fixed>),
            ("three", |config| config.custom_stage::<Fixed>().rate(3)),
        ]);
        assert_eq!(log_of(systems, frames), "four1 three1 two1 four2 three2 four3 two2 four4 three3");
    }
}

#[test]
fn in_a_stage_with_no_rate_the_rest_run_at_the_end_of_the_frame() {
    #[derive(Stage)]
    struct Free;
    let systems =
        saying(&[("frame", Config::custom_stage::<Free>), ("two", |config| config.custom_stage::<Free>().rate(2))]);
    assert_eq!(log_of(systems, &[1200, 800]), "two1 two2 frame1 two3 frame2 two4");
}

#[test]
fn the_oldest_steps_are_dropped_past_the_limit() {
    assert_eq!(log_of(saying(&[("a", Config::custom_stage::<Fixed>)]).max_catch_up(2), &[2000, 250]), "a7 a8 a9");
}

#[test]
fn each_step_applies_its_commands_and_leaves_nothing_waiting() {
    #[system(manual, stage = Fixed)]
    fn step(all: Query<Entity>, mut commands: Commands, time: Res<Time>, mut log: ResMut<Log>) {
        log.add(format!("{:?}:{}", time.elapsed(), all.count()));
        let doomed = commands.spawn(());
        commands.despawn_later(doomed);
        commands.spawn(());
        commands.send(Ping(1));
    }
    #[observer(manual)]
    fn echo(ping: &Ping, time: Res<Time>, mut commands: Commands, mut log: ResMut<Log>) {
        log.add(format!("ping{}@{:?}", ping.0, time.elapsed()));
        if ping.0 > 0 {
            commands.send(Ping(ping.0 - 1));
        }
    }
    #[system(manual)]
    fn later(world: &mut World) {
        let time = *world.resource::<Time>().unwrap();
        world.resource_mut::<Log>().unwrap().add(format!("{:?} {}", time.elapsed(), time.overstep(4)));
    }
    assert_eq!(
        log_of(Schedule::builder().with::<(step, echo, later)>(), &[625]),
        "250ms:0 ping1@250ms ping0@250ms 500ms:1 ping1@500ms ping0@500ms 625ms 0.5"
    );
}

#[test]
fn events_that_never_end_are_cut_as_a_cascade_is() {
    #[observer]
    fn echo<const COPIES: usize>(_: &Ping, mut pings: EventWriter<Ping>) {
        (0..COPIES).for_each(|_| pings.send(Ping(0)));
    }
    #[system(manual, stage = Fixed)]
    fn start(time: Res<Time>, mut pings: EventWriter<Ping>) {
        if time.frame() == 1 {
            pings.send(Ping(0));
        }
    }
    let mut world = World::new();
    world.set_max_cascade(50);
    let mut game = schedule::<(start, echo<1>)>(&mut world);
    assert_error(game.run(&mut world, Duration::from_secs(1)), "echo<1>");
    game.run(&mut world, Duration::from_secs(1)).unwrap();

    let mut world = World::new();
    assert_error(schedule::<(start, echo<2000>)>(&mut world).run(&mut world, Duration::from_secs(1)), "echo<2000>");
}

#[test]
fn a_stages_conditions_are_asked_once_for_each_step() {
    #[derive(State, Clone, PartialEq)]
    enum Mode {
        Playing,
        Replaying,
        Paused,
    }
    fn asked(mut times: Local<u32>) -> bool {
        *times += 1;
        *times != 2
    }
    #[derive(Stage)]
    #[stage(rate = 4, in_state = (Mode::Playing, Mode::Replaying), run_if = asked)]
    struct Play;
    #[system(manual, stage = Play)]
    fn pause(time: Res<Time>, pings: Inbox<Ping>, mut commands: Commands, mut log: ResMut<Log>) {
        log.add(format!("{}:{}", time.frame(), pings.len()));
        if time.frame() == 3 {
            commands.set_state(Mode::Paused);
        }
    }
    let mut world = logging_world();
    let mut game = saying(&[("a", Config::custom_stage::<Play>)]).with::<pause>().build(&mut world).unwrap();
    for mode in [Mode::Playing, Mode::Paused, Mode::Replaying] {
        world.set_state(mode.clone());
        world.send(Ping(0));
        game.run(&mut world, Duration::from_millis(if mode == Mode::Playing { 1000 } else { 250 })).unwrap();
    }
    assert_eq!(take_log(&mut world), "a1 1:1 a3 3:0 a6 6:1");
}

#[test]
fn a_panic_in_a_step_leaves_the_frames_time() {
    #[system(manual, stage = Fixed)]
    fn explode() {
        panic!("boom");
    }
    let mut world = World::new();
    let mut game = schedule::<explode>(&mut world);
    assert_eq!(panic_of(|| game.run(&mut world, Duration::from_secs(1))), "boom");
    assert_eq!(world.resource::<Time>().unwrap().elapsed(), Duration::from_secs(1));
    game.run(&mut world, FRAME).unwrap();
}
