//! Names and checksums rest on what the user wrote.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::sync::atomic::AtomicU32;

use super::*;

macro_rules! twins {
    ($($module:ident)*) => {$(
        mod $module {
            use super::*;

            #[derive(Component, Resource, Event, Clone, Debug, PartialEq, Serialize, Deserialize)]
            pub struct Heft(pub u32);
        }
    )*};
}
twins!(client server);

#[derive(Component, Serialize, Deserialize)]
#[component(alias = "Tally")]
struct Counter<T>(T);

#[derive(Resource, Serialize, Deserialize)]
struct Best<T>(T);

type Points = u64;
type Hits = Counter<u8>;

register_component!(Counter<std::sync::atomic::AtomicU32>, self::Counter::<Points>, Hits);
register_resource!(Best<Points>);

#[test]
fn a_type_has_its_short_name_whatever_else_is_linked() {
    let mut world = World::new();
    world.spawn(server::Heft(1));
    assert!(world.checksum_by_type().unwrap().into_keys().eq(["(entities)", "Heft"]));
    assert!(json(&world).contains(r#""0v1": {"Heft": 1}"#));
}

#[test]
fn a_save_says_which_of_two_linked_types_it_means() {
    for format in FORMATS {
        let mut world = World::new();
        let entity = world.spawn(server::Heft(1));
        world.disable::<server::Heft>(entity).unwrap();
        world.insert_resource(client::Heft(2));
        world.send(server::Heft(3));
        let mut world = Kept::of(&world, Some(format)).relaunch();
        assert_eq!((world.get(entity), world.resource()), (Some(&server::Heft(1)), Some(&client::Heft(2))));
        assert!(!world.is_enabled::<server::Heft>(entity));
        let heard = Recorder::new(&mut world, |event: &server::Heft, _| event.0);
        world.update().unwrap();
        assert_eq!(heard.take(), [3]);
    }
}

#[test]
fn two_types_of_one_name_in_one_world_are_told_apart() {
    let world_with = |client, server| {
        let mut world = World::new();
        world.spawn((client::Heft(client), server::Heft(server)));
        world
    };
    assert_ne!(world_with(1, 2).checksum(), world_with(2, 1).checksum());
    for way in WAYS {
        assert_eq!(Kept::of(&world_with(1, 2), way).relaunch().checksum(), world_with(1, 2).checksum());
    }
}

#[test]
fn two_types_of_one_name_and_module_are_told_apart() {
    fn first() -> World {
        #[derive(Component, Serialize, Deserialize)]
        struct Hidden(u8);
        let mut world = World::new();
        world.spawn(Hidden(1));
        world
    }
    #[derive(Component, Serialize, Deserialize)]
    struct Hidden(String);
    let mut world = first();
    assert_eq!(Kept::of(&world, Some(Format::Json)).relaunch().checksum(), world.checksum());
    world.spawn(Hidden("two".into()));
    assert_eq!(Kept::of(&world, Some(Format::Json)).relaunch().checksum(), world.checksum());
}

#[test]
fn a_generic_instance_is_named_as_it_was_registered() {
    let mut world = World::new();
    world.spawn((Counter(AtomicU32::new(1)), Counter::<Points>(2), Counter(3_u8)));
    world.insert_resource(Best::<Points>(4));
    let names = ["(entities)", "Best<Points>", "Counter<AtomicU32>", "Counter<Points>", "Hits"];
    assert_eq!(world.checksum_by_type().unwrap().into_keys().collect::<Vec<_>>(), names);
    for format in FORMATS {
        assert_eq!(Kept::of(&world, Some(format)).relaunch().checksum(), world.checksum());
    }
    assert_eq!(Registry::global().get("Tally<Points>").unwrap().name(), "Counter<Points>");
}

#[test]
fn the_names_that_format_1_wrote_are_understood() {
    let save = r#"{ "ecs_core_save": 1, "resources": { "Best<u64>": 4 }, "entities": {
        "0v1": { "Counter<u64>": 2, "Tally<u8>": 3, "suite::going_on::names::client::Heft": 5 } } }"#;
    let mut world = World::new();
    world.load(save.as_bytes(), Format::Json).unwrap();
    let (points, hits, heft) = world.query::<(&Counter<Points>, &Hits, &client::Heft)>().single().unwrap();
    assert_eq!((points.0, hits.0, heft.0, world.resource::<Best<Points>>().unwrap().0), (2, 3, 5, 4));
}

#[test]
fn equal_maps_have_equal_sums() {
    type Map<V> = HashMap<u32, V, BuildHasherDefault<DefaultHasher>>;
    #[derive(Resource, Serialize, Deserialize)]
    struct Stock(Map<Map<u32>>);
    let world_of = |stock| {
        let mut world = World::new();
        world.insert_resource(Stock(stock));
        world
    };
    let mut stock: Map<Map<u32>> = (0..1000).map(|key| (key, (0..20).map(|inner| (inner, key)).collect())).collect();
    stock.retain(|key, _| key % 50 == 0);
    let world = world_of(stock);
    for format in FORMATS {
        assert_eq!(Kept::of(&world, Some(format)).relaunch().checksum(), world.checksum());
    }

    let sum = |pairs: [(u32, u32); 2]| world_of(Map::from_iter([(0, Map::from_iter(pairs))])).checksum().unwrap();
    let sums = [[(1, 2), (3, 4)], [(1, 4), (3, 2)], [(2, 1), (4, 3)], [(1, 2), (1, 2)]].map(|pairs| (sum(pairs), ()));
    assert_eq!(BTreeMap::from(sums).len(), 4);
}
