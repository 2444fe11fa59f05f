//! A write by name is an ordinary insert.

use super::*;
use crate::support::{Recorder, assert_error};

#[test]
fn a_write_changes_only_the_part_that_it_names() {
    let (mut world, porter) = porter();
    let mut expected = world.get::<Knapsack>(porter).unwrap().clone();
    world.set_by_name(porter, "Knapsack.items.2.count", 9).unwrap();
    world.set_by_name(porter, "Knapsack.weight", 3).unwrap();
    (expected.items[2].count, expected.weight) = (9, 3.0);
    assert_eq!(world.get(porter), Some(&expected));
}

#[test]
fn a_whole_value_is_written_from_its_own_type_or_from_json() {
    let (mut world, porter) = porter();
    world.set_by_name(porter, "Chore", Chore::Wait(0.5)).unwrap();
    assert_eq!(world.get(porter), Some(&Chore::Wait(0.5)));
    world.set_by_name(porter, "Chore", json!({"Fetch": {"amount": 8}})).unwrap();
    assert_eq!(world.get(porter), Some(&Chore::Fetch { amount: 8 }));
    world.set_by_name(porter, "Chore", "Idle").unwrap();
    assert_eq!(world.get(porter), Some(&Chore::Idle));
}

#[test]
fn a_map_gains_the_key_that_a_path_ends_with() {
    let (mut world, porter) = porter();
    world.set_by_name(porter, "Knapsack.ores.gold", 1).unwrap();
    assert_eq!(world.get::<Knapsack>(porter).unwrap().ores["gold"], 1);
}

#[test]
fn a_link_is_written_from_an_entity_its_text_or_null() {
    let (mut world, porter) = porter();
    let [first, second] = [(); 2].map(|()| world.spawn(()));
    world.set_by_name(porter, "Gaze.at", first).unwrap();
    assert!(world.sources::<Gaze>(first).eq([porter]));
    world.set_by_name(porter, "Gaze.at", second.to_string()).unwrap();
    assert!(world.sources::<Gaze>(second).eq([porter]) && world.sources::<Gaze>(first).eq([]));
    world.set_by_name(porter, "Gaze.at", Value::Null).unwrap();
    assert_eq!(world.get(porter), Some(&Gaze { at: None }));
}

#[test]
fn a_link_to_the_dead_is_emptied() {
    let (mut world, porter) = porter();
    world.set_by_name(porter, "Gaze.at", "90v1").unwrap();
    assert_eq!(world.get(porter), Some(&Gaze { at: None }));
}

#[test]
fn observers_families_and_tracking_see_a_write() {
    let (mut world, porter) = porter();
    let spent = world.add_family(Matcher::new().filter(|vigour: &Vigour| vigour.now == 0));
    let replaced = Recorder::new(&mut world, |event: &OnReplace<Vigour>, _| event.entity);
    world.update().unwrap();
    world.set_by_name(porter, "Vigour.now", 0).unwrap();
    assert_eq!(replaced.take(), [porter]);
    assert!(world.members_of(spent).eq([porter]));
    assert_eq!(world.query::<Entity>().filtered::<Changed<Vigour>>().single(), Ok(porter));
}

#[test]
fn an_index_follows_a_write_and_a_taken_unique_value_is_refused() {
    let mut world = World::new();
    let [first, second] = [1, 2].map(|id| world.spawn(StableId(id)));
    world.set_by_name(first, "StableId.0", 3).unwrap();
    assert_error(world.set_by_name(second, "StableId", 3), "`StableId` is unique");
    assert_eq!([1, 2, 3].map(|id| world.find(&StableId(id))), [None, Some(second), Some(first)]);
}

#[test]
fn a_disabled_component_is_written_and_stays_disabled() {
    let (mut world, porter) = porter();
    world.set_enabled_by_name(porter, "Vigour", false).unwrap();
    world.set_by_name(porter, "Vigour.now", 1).unwrap();
    assert!(!world.is_enabled::<Vigour>(porter) && world.get_by_name(porter, "Vigour.now") == Ok(1));
    world.set_enabled_by_name(porter, "Vigour", true).unwrap();
    assert!(world.is_enabled::<Vigour>(porter));
}

/// It is not `Clone`.
#[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
struct Halter {
    #[entity_link(acyclic)]
    holder: Option<Entity>,
    length: u8,
    #[serde(skip)]
    knots: Vec<u8>,
    #[serde(skip_deserializing)]
    wear: u8,
}

impl Default for Halter {
    fn default() -> Self {
        Self { holder: None, length: 1, knots: vec![1, 2], wear: 3 }
    }
}

#[test]
fn fields_that_serde_skips_keep_their_values() {
    let mut world = World::new();
    let dog = world.spawn(Halter::default());
    world.set_by_name(dog, "Halter.length", 4).unwrap();
    assert_eq!(world.get(dog), Some(&Halter { length: 4, ..Halter::default() }));
    world.set_by_name(dog, "Halter", json!({"holder": null, "length": 5, "wear": 0})).unwrap();
    assert_eq!(world.get(dog), Some(&Halter { length: 5, ..Halter::default() }));
}

#[test]
fn a_refused_write_leaves_the_skipped_fields_too() {
    let mut world = World::new();
    let dog = world.spawn(Halter::default());
    assert_error(world.set_by_name(dog, "Halter.holder", dog), "would close a loop");
    assert_error(world.set_by_name(dog, "Halter.knots", [9]), "unknown field `knots`");
    assert_error(world.set_by_name(dog, "Halter.wear", 9), "unknown field `wear`");
    assert_eq!(world.get(dog), Some(&Halter::default()));
}

#[test]
fn an_index_hashes_the_skipped_fields_that_a_value_keeps() {
    #[derive(Component, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[component(index)]
    struct Berth {
        row: u8,
        #[serde(skip)]
        deck: u8,
    }
    let mut world = World::new();
    let ship = world.spawn(Berth { row: 1, deck: 7 });
    world.set_by_name(ship, "Berth.row", 2).unwrap();
    assert_eq!(world.find(&Berth { row: 2, deck: 7 }), Some(ship));
}

#[test]
fn an_insert_merges_fields_over_the_default() {
    let mut world = World::new();
    let entity = world.spawn(Vigour { now: 1, most: 1 });
    world.insert_by_name(entity, "Vigour", json!({"now": 3})).unwrap();
    world.insert_by_name(entity, "Halter", json!({"length": 9})).unwrap();
    assert_eq!(world.get(entity), Some(&Vigour { now: 3, most: 10 }));
    assert_eq!(world.get(entity), Some(&Halter { length: 9, ..Halter::default() }));
}

#[test]
fn an_insert_of_nothing_gives_the_default_or_a_marker() {
    #[derive(Component, Serialize, Deserialize)]
    struct Flagged;
    for nothing in [json!({}), Value::Null] {
        let mut world = World::new();
        let entity = world.spawn(());
        world.insert_by_name(entity, "Vigour", &nothing).unwrap();
        world.insert_by_name(entity, "Flagged", &nothing).unwrap();
        assert!(world.has::<Flagged>(entity) && world.get(entity) == Some(&Vigour::default()));
    }
}

#[test]
fn an_insert_keeps_the_rules_and_fills_in_defaults() {
    #[derive(Component, Serialize, Deserialize)]
    #[required(Vigour = default)]
    #[excludes(Chore)]
    struct Resting;
    let (mut world, porter) = porter();
    assert_error(world.insert_by_name(porter, "Resting", ()), "`Resting` excludes `Chore`");
    let idler = world.spawn(());
    world.insert_by_name(idler, "Resting", ()).unwrap();
    assert_eq!(world.get(idler), Some(&Vigour::default()));
}
