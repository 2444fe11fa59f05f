//! `Schedule::warnings`.

use ecs_core::Config;
use ecs_core::prelude::*;

use crate::support::*;

#[derive(Stage)]
#[stage(rate = 60)]
struct Fixed;

#[derive(State, Clone, PartialEq)]
enum Mode {
    Menu,
    Playing,
    Paused,
}

#[system(manual)]
fn physics(_: &mut A) {}

#[system(manual)]
fn camera(_: &A) {}

#[system(manual)]
fn music(_: &B) {}

type Place = fn(Config) -> Config;

fn warnings(of_physics: Place, of_camera: Place) -> Vec<String> {
    let builder = Schedule::builder().with::<(physics, camera, music)>().configure::<music>(|config| config.rate(7));
    builder.configure::<physics>(of_physics).configure::<camera>(of_camera).build(&mut World::new()).unwrap().warnings()
}

#[test]
fn each_trap_is_named_with_its_remedy() {
    let cases: [(Place, Place, _); 4] = [
        (|it| it.rate(60), |it| it.rate(20), "`physics` and `camera` share `A`"),
        (|it| it.rate(60), |it| it.rate(60).stage(Stage::Last), "`physics` and `camera` share `A`"),
        (|it| it.rate(60), Config::after::<physics>, "`camera` runs once a frame, after only the first"),
        (|it| it, |it| it.in_state(Mode::Menu).in_state(Mode::Playing), "`camera` never runs"),
    ];
    for (of_physics, of_camera, text) in cases {
        let found = warnings(of_physics, of_camera);
        assert!(found.len() == 1 && found[0].contains(text), "{found:?}");
    }
}

#[test]
fn a_sound_schedule_has_none() {
    let cases: [(Place, Place); 6] = [
        (|it| it.rate(60), |it| it.rate(60).after::<physics>()),
        (|it| it.rate(60), Config::before::<physics>),
        (|it| it.rate(60), |it| it.stage(Stage::Last).after::<physics>()),
        (Config::custom_stage::<Fixed>, |it| it.custom_stage::<Fixed>().rate(20)),
        (Config::custom_stage::<Fixed>, Config::after::<physics>),
        (|it| it, |it| it.in_any_state([Mode::Menu, Mode::Playing]).in_any_state([Mode::Playing, Mode::Paused])),
    ];
    for (index, (of_physics, of_camera)) in cases.into_iter().enumerate() {
        assert!(warnings(of_physics, of_camera).is_empty(), "{index}");
    }
}

#[test]
fn the_states_of_an_attribute_and_of_a_stage_count_too() {
    #[derive(Stage)]
    #[stage(in_state = Mode::Playing)]
    struct Play;
    #[system(manual, stage = Play, in_state = (Mode::Menu, Mode::Paused))]
    fn lost() {}
    assert!(schedule::<lost>(&mut World::new()).warnings()[0].contains("no `Mode` is in all of them"));
}

#[test]
fn in_any_state_runs_in_each() {
    let mut world = logging_world();
    let builder = Schedule::builder().with_fn("note", |mut log: ResMut<Log>, time: Res<Time>| log.add(time.frame()));
    let mut game =
        builder.configure_named("note", |it| it.in_any_state([Mode::Menu, Mode::Paused])).build(&mut world).unwrap();
    for mode in [Mode::Menu, Mode::Playing, Mode::Paused] {
        world.set_state(mode);
        game.run(&mut world, FRAME).unwrap();
    }
    assert_eq!(take_log(&mut world), "1 3");
}
