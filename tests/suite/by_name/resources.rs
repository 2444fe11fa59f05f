//! Resources and states by name.

use super::*;
use crate::support::{Recorder, assert_error};

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tide {
    height: i8,
    #[entity_link]
    gauge: Option<Entity>,
}

#[derive(State, Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Watch {
    Day,
    Night,
}

fn harbour() -> World {
    let mut world = World::new();
    world.insert_resource(Tide { height: 2, gauge: None });
    world
}

#[test]
fn a_resource_is_read_and_written_by_a_path() {
    let mut world = harbour();
    world.set_resource_by_name("Tide.height", -3).unwrap();
    assert_eq!(world.resource_by_name("Tide.height"), Ok(-3));
    assert_eq!(world.resource_by_name("Tide"), Ok(json!({"height": -3, "gauge": null})));
}

#[test]
fn a_link_that_is_written_into_a_resource_is_followed() {
    let mut world = harbour();
    let gauge = world.spawn(());
    world.set_resource_by_name("Tide.gauge", "0v1").unwrap();
    assert_eq!(world.resource::<Tide>().unwrap().gauge, Some(gauge));
    world.despawn(gauge).unwrap();
    assert_eq!(world.resource::<Tide>().unwrap().gauge, None);
}

#[test]
fn a_resource_is_inserted_by_name() {
    let mut world = World::new();
    world.insert_resource_by_name("Tide", json!({"height": 1})).unwrap();
    assert_eq!(world.resource(), Some(&Tide { height: 1, gauge: None }));
}

#[test]
fn a_state_that_is_written_is_entered_at_the_next_update() {
    let mut world = World::new();
    let entered = Recorder::new(&mut world, |event: &OnStateEnter<Watch>, _| event.state.clone());
    world.insert_resource_by_name("Watch", "Day").unwrap();
    world.update().unwrap();
    world.set_resource_by_name("Watch", "Night").unwrap();
    assert_eq!(world.resource_by_name("Watch"), Ok(Watch::Day));
    world.update().unwrap();
    assert_eq!(entered.take(), [Watch::Day, Watch::Night]);
}

#[test]
fn a_wrong_name_or_value_for_a_resource_changes_nothing() {
    let mut world = harbour();
    assert_error(world.set_resource_by_name("Tied.height", 1), "no resource is named `Tied`; did you mean `Tide`?");
    assert_error(world.set_resource_by_name("Tide.hieght", 1), "did you mean `height`?");
    assert_error(world.set_resource_by_name("Tide.height", 128), "from -128 to 127");
    assert_error(world.set_resource_by_name("Watch", "Day"), "the world has no resource `Watch`");
    assert_error(world.resource_by_name::<u8>("Beacon.0"), "several resources are named `Beacon`");
    assert_error(world.insert_resource_by_name("Tide", json!({})), "the field `height` is missing");
    assert_eq!(world.checksum(), harbour().checksum());
}

#[test]
fn a_resource_merges_over_its_default_and_keeps_the_fields_that_serde_skips() {
    #[derive(Resource, Debug, PartialEq, Serialize, Deserialize)]
    struct Foghorn {
        pitch: u8,
        volume: u8,
        #[serde(skip)]
        samples: Vec<u8>,
    }
    impl Default for Foghorn {
        fn default() -> Self {
            Self { pitch: 1, volume: 2, samples: vec![3] }
        }
    }
    let mut world = World::new();
    world.insert_resource_by_name("Foghorn", json!({"pitch": 4})).unwrap();
    world.resource_mut::<Foghorn>().unwrap().samples.push(5);
    world.set_resource_by_name("Foghorn.volume", 6).unwrap();
    assert_eq!(world.resource(), Some(&Foghorn { pitch: 4, volume: 6, samples: vec![3, 5] }));
}

#[test]
fn a_packed_resource_may_have_a_field_that_serde_skips() {
    #[derive(Resource, Clone, Copy, Serialize, Deserialize)]
    #[repr(C, packed)]
    struct Buoy {
        colour: u8,
        #[serde(skip)]
        sightings: u32,
    }
    let mut world = World::new();
    world.insert_resource(Buoy { colour: 1, sightings: 2 });
    world.set_resource_by_name("Buoy.colour", 3).unwrap();
    let Buoy { colour, sightings } = *world.resource().unwrap();
    assert_eq!((colour, sightings), (3, 0));
}
