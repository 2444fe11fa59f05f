//! The saves in `tests/files/saves` of a game that is under way, one for each format version. They must go on for good.
//!
//! `played` wrote each, with the release that brought in its version.

use std::path::PathBuf;

use super::*;

#[derive(Component, Serialize, Deserialize)]
#[component(tracked)]
struct Fuel(u32);

#[derive(Family)]
#[family(filter = |fuel: &Fuel| fuel.0 == 0)]
struct Dry;

#[system(manual, run_if = any_is_new)]
fn gauge(changed: Query<&Fuel, Changed<Fuel>>, time: Res<Time>, mut log: ResMut<Log>) {
    changed.iter().for_each(|fuel| log.add(format!("{}@{}", fuel.0, time.frame())));
}

fn any_is_new(added: Query<(), Added<Fuel>>) -> bool {
    added.count() > 0
}

#[observer(manual)]
fn on_dry(event: &OnEnter<Dry>, mut log: ResMut<Log>) {
    log.add(format!("dry{}", event.entity));
}

/// A menu comes and goes.
fn build(world: &mut World) -> [Schedule; 2] {
    let _menu = schedule::<(gauge, spawn_hero)>(world);
    let full = world.add_family(Matcher::new().all::<(Marker, Fuel)>().filter(|fuel: &Fuel| fuel.0 > 50));
    world
        .on_exit(full, |_, _, commands| commands.queue(|world| world.resource_mut::<Log>().unwrap().add("low")))
        .unwrap();
    [schedule::<(spawn_hero, gauge, on_dry, hear)>(world), schedule::<(gauge, idle)>(world)]
}

/// Each of three gauges has seen a different tank last, and one tank has just run dry.
fn played() -> (World, [Schedule; 2]) {
    let mut world = logging_world();
    let mut schedules = build(&mut world);
    let tank = world.spawn((Marker, Fuel(99)));
    run(&mut schedules[0], &mut world, 10);
    world.spawn(Fuel(1));
    run(&mut schedules[1], &mut world, 20);
    world.spawn(Fuel(2));
    world.run_system::<gauge>().unwrap();
    world.spawn(Fuel(3));
    world.get_mut::<Fuel>(tank).unwrap().0 = 0;
    world.send(Ping(7));
    take_log(&mut world);
    (world, schedules)
}

fn play_on(world: &mut World, mut schedules: [Schedule; 2]) -> String {
    run(&mut schedules[1], world, 1);
    run(&mut schedules[0], world, 1);
    world.run_system::<gauge>().unwrap();
    format!("{} heroes{}", take_log(world), world.query::<&Marker>().count())
}

fn kept(version: u32, extension: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/files/saves", &format!("under_way_{version}.{extension}")].iter().collect()
}

#[test]
fn each_kept_save_goes_on_as_the_game_that_wrote_it() {
    let (mut world, schedules) = played();
    let original = play_on(&mut world, schedules);
    assert_eq!(original, "dry0v1 low 0@21 2@21 3@21 0@11 1@11 2@11 3@11 7 0@11 3@11 heroes2");

    for (version, extension) in [1, 2].into_iter().flat_map(|version| ["json", "ron", "sav"].map(|it| (version, it))) {
        // Format 1 holds no events.
        let expected = if version == 1 { original.replace(" 7 ", " ") } else { original.clone() };
        for order in ["build first", "load first", "save again"] {
            let mut world = logging_world();
            let built = (order == "build first").then(|| build(&mut world));
            world.load_file(kept(version, extension)).unwrap();
            if order == "save again" {
                world = Kept::of(&world, Some(Format::Binary)).relaunch();
            }
            let schedules = built.unwrap_or_else(|| build(&mut world));
            assert_eq!(play_on(&mut world, schedules), expected, "{version}.{extension}, {order}");
        }
    }
}

#[test]
fn it_still_writes_the_newest() {
    for (extension, format) in ["json", "ron", "sav"].into_iter().zip(FORMATS) {
        let mut bytes = Vec::new();
        played().0.save(&mut bytes, format).unwrap();
        assert!(bytes == std::fs::read(kept(2, extension)).unwrap(), "{extension}");
    }
}

#[test]
fn a_second_game_in_format_1_goes_on_and_a_third_starts_afresh() {
    let save = r#"{ "ecs_core_save": 1, "entities": { "0v1": { "Marker": null, "Fuel": 5 }, "1v1": { "Fuel": 6 } },
        "ledger": { "clocks": [null, { "frame": 100 }], "changes": { "now": 9, "values": { "Fuel": [["1v1", 9, 9]] },
            "systems": [["gauge", 0], ["gauge", 0], ["gauge", 7], ["gauge", 8]] } } }"#;
    let mut world = logging_world();
    world.load(save.as_bytes(), Format::Json).unwrap();
    let mut game = schedule::<(spawn_hero, gauge)>(&mut world);
    run(&mut game, &mut world, 1);
    assert_eq!((world.len(), &*take_log(&mut world)), (2, "6@101"));
    game = schedule::<(spawn_hero, gauge)>(&mut world);
    run(&mut game, &mut world, 1);
    assert_eq!((world.len(), frame(&world)), (3, 1));
}
