//! A tool that knows no type reads and writes any saved value as JSON.

use std::fmt::Debug;

use super::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Addressee {
    Entity(Entity),
    Name(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Outline {
    Disc { radius: f32 },
    Dot,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Extras {
    by_number: BTreeMap<u8, bool>,
    letter: char,
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Oddments {
    far: f64,
    huge: u128,
    low: i128,
    twice: Option<Option<u8>>,
    unit: Option<()>,
    cells: BTreeMap<(i8, i8), u8>,
    sly: BTreeMap<String, String>,
    #[entity_link(skip)]
    to: Vec<Addressee>,
    outline: Outline,
    one: (u8,),
    #[serde(skip_serializing_if = "Option::is_none", default)]
    rare: Option<u8>,
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Spread {
    id: u8,
    #[serde(flatten)]
    extras: Extras,
}

fn oddments() -> Oddments {
    Oddments {
        far: f64::NEG_INFINITY,
        huge: u128::MAX,
        low: i128::MIN,
        twice: Some(None),
        unit: Some(()),
        cells: [((-1, 2), 3), ((4, 5), 6)].into(),
        sly: [("$float".into(), "inf".into())].into(),
        to: vec![Addressee::Entity(Entity::DANGLING), Addressee::Name("3v1".into())],
        outline: Outline::Disc { radius: 0.1 },
        one: (1,),
        rare: None,
    }
}

/// Each path in brackets that leads into `value`, but into no `{"$..": ..}`.
fn paths_in(value: &Value, path: String, found: &mut Vec<(String, Value)>) {
    match value {
        Value::Array(items) => (0..).zip(items).for_each(|(at, item)| paths_in(item, format!("{path}[{at}]"), found)),
        Value::Object(entries) if entries.keys().all(|key| !key.starts_with('$')) => {
            entries.iter().for_each(|(key, item)| paths_in(item, format!("{path}[{}]", json!(key)), found));
        }
        _ => {}
    }
    found.push((path, value.clone()));
}

#[track_caller]
fn assert_every_part_comes_back<T: Component + Clone + Debug + PartialEq>(name: &str, value: T) {
    let mut world = World::new();
    let (entity, mut parts) = (world.try_spawn(value.clone()).unwrap(), Vec::new());
    let whole: Value = world.get_by_name(entity, name).unwrap();
    // Through text, as it would go to a browser.
    let whole: Value = whole.to_string().parse().unwrap();
    paths_in(&whole, name.to_owned(), &mut parts);
    for (path, part) in parts {
        assert_eq!(world.get_by_name(entity, &path).as_ref(), Ok(&part), "{path}");
        assert_eq!(world.set_by_name(entity, &path, &part), Ok(()), "{path}");
        assert_eq!(world.get(entity), Some(&value), "{path}");
    }
    world.remove_by_name(entity, name).unwrap();
    world.insert_by_name(entity, name, &whole).unwrap();
    assert_eq!(world.get(entity), Some(&value));
}

#[test]
fn each_part_that_is_read_as_json_and_written_back_is_unchanged() {
    let (world, porter) = porter();
    assert_every_part_comes_back("Knapsack", world.get::<Knapsack>(porter).unwrap().clone());
    assert_every_part_comes_back("Oddments", oddments());
    assert_every_part_comes_back("Oddments", Oddments { to: Vec::new(), ..oddments() });
    assert_every_part_comes_back(
        "Spread",
        Spread { id: 1, extras: Extras { by_number: [(2, true)].into(), letter: '7' } },
    );
    assert_every_part_comes_back("Chore", Chore::Wait(-0.0));
    assert_every_part_comes_back("Waypoints", Waypoints(vec![1, 2]));
    assert_every_part_comes_back("StableId", StableId(u128::MAX - 1));
}

#[test]
fn the_json_of_a_value_is_that_of_a_save() {
    let mut world = World::new();
    let parent = world.spawn(Oddments { huge: 1, low: -1, ..oddments() });
    let child = world.spawn((ChildOf(parent), Chore::Wait(0.1)));
    let mut text = Vec::new();
    world.save(&mut text, Format::Json).unwrap();
    let save: Value = serde_json::from_slice(&text).unwrap();
    for (entity, name) in [(parent, "Oddments"), (child, "ChildOf"), (child, "Chore")] {
        assert_eq!(world.get_by_name::<Value>(entity, name).unwrap(), save["entities"][entity.to_string()][name]);
    }
    assert_eq!(world.get_by_name(child, "ChildOf"), Ok(json!("0v1")));
}

#[test]
fn odd_values_are_read_into_their_own_types() {
    let mut world = World::new();
    let entity = world.spawn(oddments());
    assert_eq!(world.get_by_name(entity, "Oddments"), Ok(oddments()));
    assert_eq!(world.get_by_name(entity, "Oddments.far"), Ok(f64::NEG_INFINITY));
    assert_eq!(world.get_by_name(entity, "Oddments.to.1"), Ok(Addressee::Name("3v1".into())));
    assert_eq!(world.get_by_name(entity, "Oddments.cells[[-1, 2]]"), Ok(3));
}

#[test]
fn a_field_that_is_left_out_when_empty_can_be_written() {
    let mut world = World::new();
    let entity = world.spawn(oddments());
    world.set_by_name(entity, "Oddments.rare", 4).unwrap();
    assert_eq!(world.get(entity), Some(&Oddments { rare: Some(4), ..oddments() }));
}

#[test]
fn an_unknown_field_that_serde_would_drop_is_refused() {
    let mut world = World::new();
    let entity = world.spawn((oddments(), Spread { id: 1, extras: Extras { by_number: [].into(), letter: 'a' } }));
    crate::support::assert_error(world.set_by_name(entity, "Spread.leter", 'b'), "did you mean `letter`?");
    crate::support::assert_error(world.set_by_name(entity, "Oddments.outline.raduis", 1), "did you mean `radius`?");
}
