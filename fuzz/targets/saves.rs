//! Any file is refused, which changes nothing, or gives a world that can go on and be saved again.

#![no_main]

mod kinds;

use std::sync::LazyLock;
use std::time::Duration;

use ecs_core::prelude::*;
use kinds::{Car, Life, Site};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

const FORMATS: [Format; 3] = [Format::Json, Format::Ron, Format::Binary];

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
#[resource(tracked, default)]
struct Focus(#[entity_link] Option<Entity>);

#[derive(Event, Clone, Serialize, Deserialize)]
struct Alarm(u8);

#[derive(State, Clone, PartialEq, Serialize, Deserialize)]
struct Level(u8);

#[system(stage = Startup)]
fn begin() {}

#[system(rate = 4)]
fn hear_alarms(_: Inbox<Alarm>, _: Res<Focus>) {}

#[observer]
fn answer_alarms(_: &Alarm, mut earlier: EventReader<Alarm>) {
    earlier.read().next();
}

#[system(rate = 10)]
fn notice_wounds(_: Query<&Life, Changed<Life>>) {}

fn saved(world: &World, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.save(&mut bytes, format).unwrap();
    bytes
}

/// Gives a binary save the right length and checksum, which would otherwise stop every input at the door.
fn mended(bytes: &[u8]) -> Vec<u8> {
    let mut body = bytes[..bytes.len() - 8].to_vec();
    body[12..20].copy_from_slice(&(bytes.len() as u64).to_le_bytes());
    body.extend(xxh3_64(&body).to_le_bytes());
    body
}

fn schedule(world: &mut World) -> Schedule {
    let mut schedule = Schedule::discover(world, module_path!()).unwrap();
    schedule.run(world, Duration::from_millis(150)).unwrap();
    schedule
}

fn go_on(mut world: World, mut schedule: Schedule, format: Format) {
    let mut again = World::new();
    again.load(&saved(&world, format)[..], format).unwrap();
    assert_eq!(again.checksum().unwrap(), world.checksum().unwrap());
    for world in [&mut world, &mut again] {
        _ = world.update();
        let entities: Vec<_> = world.query::<Entity>().iter().collect();
        entities.into_iter().step_by(3).for_each(|entity| _ = world.despawn(entity));
        world.spawn(Life(1));
    }
    assert_eq!(again.checksum().unwrap(), world.checksum().unwrap());
    schedule.run(&mut world, Duration::from_millis(150)).unwrap();
    world.clear();
    assert_eq!(world.len(), 0);
}

fn check(bytes: &[u8], format: Format) {
    static BEFORE: LazyLock<Vec<u8>> = LazyLock::new(|| saved(&start().0, Format::Binary));
    fn start() -> (World, Schedule) {
        let mut world = World::new();
        let first = world.spawn((Site::default(), StableId(1)));
        world.spawn(ChildOf(first));
        let schedule = schedule(&mut world);
        (world, schedule)
    }
    for merges in [false, true] {
        let (mut world, schedule) = start();
        match if merges { world.merge(bytes, format).map(drop) } else { world.load(bytes, format) } {
            Ok(()) => go_on(world, schedule, format),
            Err(error) => assert!(saved(&world, Format::Binary) == *BEFORE, "{error}"),
        }
    }
}

fn sow() -> Result<(), Error> {
    let (mut world, mut seeds) = (World::new(), Vec::new());
    let (gone, hero) = (world.spawn(()), world.spawn((Site::default(), Car, StableId(2))));
    let _schedule = schedule(&mut world);
    world.insert(hero, Life(3))?;
    world.disable::<Site>(hero)?;
    world.remove_later::<Car>(hero);
    world.insert_resource(Focus(Some(hero)));
    world.spawn(ChildOf(hero));
    world.despawn(gone)?;
    seeds.extend(FORMATS.map(|format| saved(&world, format)));
    // The rest of what a header can hold.
    let mut named = Schedule::builder().name("game").discover(module_path!()).build(&mut world)?;
    world.set_state(Level(1));
    world.send(Alarm(1));
    named.run(&mut world, Duration::from_millis(10))?;
    world.set_state(Level(2));
    world.send(Alarm(2));
    let hidden = world.spawn((ChildOf(hero), DespawnOnEnter(Level(2))));
    world.disable_entity(hidden)?;
    let spark = world.spawn(());
    world.despawn(spark)?;
    world.shrink_to_fit();
    for format in FORMATS {
        let mut part = Vec::new();
        world.save_entities([hero, hidden], &mut part, format)?;
        seeds.extend([part, saved(&world, format)]);
    }
    for (text, format, name) in [
        (include_str!("../seeds/units.json"), Format::Json, "wreck"),
        (include_str!("../seeds/units.ron"), Format::Ron, "wreck"),
    ] {
        Templates::parse(text, format)?.spawn(name, &mut world)?;
        seeds.extend(FORMATS.map(|format| saved(&world, format)));
    }
    kinds::sow("saves", seeds);
    Ok(())
}

libfuzzer_sys::fuzz_target!(init: sow().unwrap(), |bytes: &[u8]| {
    match bytes {
        [0x89, ..] if bytes.len() >= 36 => check(&mended(bytes), Format::Binary),
        _ => FORMATS.into_iter().for_each(|format| check(bytes, format)),
    }
});
