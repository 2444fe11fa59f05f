//! Reading, writing and inserting components and resources by name.

mod json;
mod mistakes;
mod resources;
mod writing;

use std::collections::BTreeMap;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(tracked, alias = "Vim")]
struct Vigour {
    now: u8,
    #[serde(alias = "max")]
    most: u8,
}

impl Default for Vigour {
    fn default() -> Self {
        Self { now: 10, most: 10 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Stack {
    name: String,
    count: u32,
}

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Knapsack {
    items: Vec<Stack>,
    ores: BTreeMap<String, u32>,
    weight: f32,
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Chore {
    Idle,
    Fetch { amount: u32 },
    Wait(f32),
}

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Gaze {
    #[entity_link]
    at: Option<Entity>,
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Waypoints(Vec<u32>);

/// A world with one entity that has each of those.
fn porter() -> (World, Entity) {
    let stack = |name: &str, count| Stack { name: name.into(), count };
    let items = vec![stack("rope", 1), stack("nail", 20), stack("torch", 3)];
    let satchel = Knapsack { items, ores: [("iron.ore".into(), 4), ("tin".into(), 2)].into(), weight: 1.5 };
    let mut world = World::new();
    let parts =
        (Vigour { now: 7, most: 10 }, satchel, Chore::Fetch { amount: 2 }, Gaze::default(), Waypoints(vec![5, 6]));
    let porter = world.spawn(parts);
    (world, porter)
}

#[test]
fn a_path_reads_a_field_an_item_a_key_or_a_variants_data() {
    let (world, porter) = porter();
    let number = |path| world.get_by_name::<u32>(porter, path).unwrap();
    assert_eq!(number("Vigour.now"), 7);
    assert_eq!(number("Knapsack.items.2.count"), 3);
    assert_eq!(number("Knapsack.items[1].count"), 20);
    assert_eq!(number("Knapsack.ores.tin"), 2);
    assert_eq!(number(r#"Knapsack.ores["iron.ore"]"#), 4);
    assert_eq!(number("Chore.Fetch.amount"), 2);
    assert_eq!(number(" Vim.now\n"), 7);
}

#[test]
fn a_name_alone_reads_the_whole_value() {
    let (world, porter) = porter();
    assert_eq!(world.get_by_name(porter, "Vigour"), Ok(Vigour { now: 7, most: 10 }));
    assert_eq!(world.get_by_name(porter, "Chore"), Ok(Chore::Fetch { amount: 2 }));
    assert_eq!(world.get_by_name(porter, "Vigour"), Ok(json!({"now": 7, "most": 10})));
}

#[test]
fn a_value_is_read_into_any_type_that_fits_it() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct OnlyNow {
        now: f64,
    }
    let (mut world, porter) = porter();
    let child = world.spawn((ChildOf(porter), Gaze { at: Some(porter) }, Chore::Idle));
    assert_eq!(world.get_by_name(porter, "Vigour"), Ok(OnlyNow { now: 7.0 }));
    assert_eq!(world.get_by_name(porter, "Waypoints"), Ok(vec![5_u64, 6]));
    assert_eq!(world.get_by_name(child, "ChildOf"), Ok(porter));
    assert_eq!(world.get_by_name(child, "Gaze.at"), Ok(porter));
    assert_eq!(world.get_by_name(child, "Gaze.at"), Ok(Some(porter)));
    assert_eq!(world.get_by_name(child, "Gaze.at"), Ok("0v1".to_owned()));
    assert_eq!(world.get_by_name(child, "Chore"), Ok("Idle".to_owned()));
}

#[test]
fn a_dot_names_the_inside_of_a_newtype_and_a_bracket_goes_through_it() {
    let (world, porter) = porter();
    let value = |path| world.get_by_name::<Value>(porter, path).unwrap();
    assert_eq!(
        [value("Waypoints.0"), value("Waypoints.0.0"), value("Waypoints[0]")],
        [json!([5, 6]), json!(5), json!(5)]
    );
}

#[test]
fn a_component_that_can_only_be_serialised_can_be_read() {
    #[derive(Component, Serialize)]
    struct Readout {
        volts: u8,
    }
    let mut world = World::new();
    let meter = world.spawn(Readout { volts: 9 });
    assert_eq!(world.get_by_name(meter, "Readout.volts"), Ok(9));
    crate::support::assert_error(world.set_by_name(meter, "Readout.volts", 1), "`#[derive(Deserialize)]`");
}

mod north {
    #[derive(ecs_core::Component, ecs_core::Resource, Clone, serde::Serialize, serde::Deserialize)]
    pub struct Beacon(pub u8);
}

mod south {
    #[derive(ecs_core::Component, ecs_core::Resource, Clone, serde::Serialize, serde::Deserialize)]
    pub struct Beacon(pub u8);
}

#[test]
fn every_component_of_an_entity_is_reached_by_its_label() {
    #[derive(Component, Serialize, Deserialize)]
    #[component(name = "mod.lantern")]
    struct Lantern(u8);
    #[derive(Component, Serialize, Deserialize)]
    struct Rack<T>(T);
    register_component!(Rack<[u8; 1]>);

    let mut world = World::new();
    let tower = world.spawn((north::Beacon(1), south::Beacon(2), Lantern(3), Rack([4_u8])));
    let read =
        |info: &'static ecs_core::ComponentInfo| world.get_by_name(tower, &format!("{}.0", info.label())).unwrap();
    let values: Vec<Value> = world.components(tower).unwrap().map(read).collect();
    assert_eq!(values, [json!(3), json!([4]), json!(1), json!(2)]);
}
