//! The saves in `tests/files/saves`, which an earlier program wrote: `tests/earlier_game.rs`. They must open for good.
//!
//! This one declares its types in another order, has renamed one, migrated two, and dropped one.

use std::path::PathBuf;
use std::time::Duration;

use super::*;

#[derive(Resource, Debug, PartialEq, Serialize, Deserialize)]
#[resource(alias = "Purse", version = 3, from(1 = u32, 2 = (u32, u32)))]
struct Treasury {
    gold: u64,
}

impl From<u32> for Treasury {
    fn from(gold: u32) -> Self {
        Self { gold: gold.into() }
    }
}

impl From<(u32, u32)> for Treasury {
    fn from((gold, chests): (u32, u32)) -> Self {
        Self { gold: u64::from(gold + 100 * chests) }
    }
}

#[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
#[component(alias = "Follower")]
struct Squire {
    #[entity_link]
    leader: Option<Entity>,
}

#[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
#[component(tracked, version = 2, from(1 = HitPointsV1))]
#[required(A = A(4))]
struct HitPoints {
    now: u32,
    most: u32,
}

#[derive(Deserialize)]
struct HitPointsV1(u32);

impl From<HitPointsV1> for HitPoints {
    fn from(HitPointsV1(now): HitPointsV1) -> Self {
        Self { now, most: 100 }
    }
}

/// It has gained a variant at the front, and its fields have changed places.
#[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
enum Stance {
    Asleep,
    Marching { pace: f32, heading: (i8, i8) },
    Idle,
}

fn kept(extension: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/files/saves", &format!("version_1.{extension}")].iter().collect()
}

#[test]
fn the_kept_saves_open_whole() {
    #[system(manual, rate = 1)]
    fn notice_wounds(changed: Query<&HitPoints, Changed<HitPoints>>, time: Res<Time>, mut log: ResMut<Log>) {
        changed.iter().for_each(|points| log.add(format!("{} at {}", points.now, time.frame())));
    }
    for (extension, format) in ["json", "ron", "sav"].into_iter().zip(FORMATS) {
        let (mut world, bytes) = (logging_world(), std::fs::read(kept(extension)).unwrap());
        assert_error(world.load_file(kept(extension)), "the program has no type `Dropped`");
        assert_eq!(
            world.load_with(&bytes[..], format, LoadOptions::new().skip_unknown()).unwrap().skipped,
            ["Dropped"]
        );

        let knight = world.find(&StableId(u128::MAX)).unwrap();
        let squires: Vec<_> = world.sources::<Squire>(knight).collect();
        assert_eq!(format!("{knight} {squires:?}"), "1v1 [3v1, 2v1]");
        assert_eq!((world.get(knight), world.get(knight)), (Some(&HitPoints { now: 60, most: 100 }), Some(&A(4))));
        assert_eq!(world.get(squires[0]), Some(&Stance::Marching { pace: f32::INFINITY, heading: (-1, 1) }));
        assert_eq!((world.get(squires[1]), world.is_enabled::<Stance>(squires[1])), (Some(&Stance::Idle), false));
        assert_eq!((world.spawn(()).to_string(), world.resource()), ("0v2".into(), Some(&Treasury { gold: 250 })));

        schedule::<notice_wounds>(&mut world).run(&mut world, Duration::from_millis(500)).unwrap();
        assert_eq!((take_log(&mut world), world.has::<Squire>(squires[0])), ("60 at 2".into(), false));
    }
}

#[test]
fn a_type_that_changed_without_a_new_version_is_refused() {
    macro_rules! shapes {
        ($($Name:ident $name:literal $fields:tt)*) => {$(
            #[derive(Component, Default, Serialize, Deserialize)]
            #[component(name = $name)]
            struct $Name $fields
        )*};
    }
    shapes! {
        Written "Shape0" { a: u32, b: Option<u32> }
        Retyped "Shape1" { a: f32, b: Option<u32> }
        Renamed "Shape2" { a: u32, c: Option<u32> }
        Grown "Shape3" { a: u32, b: Option<u32>, c: u32 }
        Shrunk "Shape4" { a: u32 }
        Inside "Shape5" { a: u32, b: Option<i32> }
    }
    let mut world = World::new();
    world.spawn(Written { a: 1, b: Some(2) });
    let bytes = saved(&world, Format::Binary);
    let digit = bytes.windows(6).position(|name| name == b"Shape0").unwrap() + 5;
    for (shape, told) in (b'1'..).zip([
        "`a`: expected f32, found a u32",
        "no field `b`",
        "`c` is missing",
        "no field `b`",
        "expected i32",
    ]) {
        let mut body = bytes[..bytes.len() - 8].to_vec();
        body[digit] = shape;
        body.extend(xxhash_rust::xxh3::xxh3_64(&body).to_le_bytes());
        assert_error(world.load(&body[..], Format::Binary), told);
        assert_error(world.load(&body[..], Format::Binary), "give the type a new `version`");
    }
}
