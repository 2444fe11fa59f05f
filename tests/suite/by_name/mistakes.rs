//! A wrong name, path or value gives an error that names the place, and changes nothing.

use super::*;
use crate::support::{Recorder, assert_error};

/// Checks that `call` is refused with `text`, and that the world is as it was and no observer has run.
#[track_caller]
fn assert_refused(call: impl FnOnce(&mut World, Entity) -> Result<(), Error>, text: &str) {
    let (mut world, porter) = porter();
    let replaced = Recorder::new(&mut world, |_: &OnReplace<Vigour>, _| ());
    let before = world.checksum().unwrap();
    world.update().unwrap();
    assert_error(call(&mut world, porter), text);
    assert_eq!(world.checksum().unwrap(), before);
    assert!(replaced.take().is_empty() && world.query::<Entity>().filtered::<Changed<Vigour>>().is_empty());
}

/// The same for a path, whether it is read or written.
#[track_caller]
fn assert_path_refused(path: &str, text: &str) {
    assert_refused(|world, porter| world.get_by_name::<Value>(porter, path).map(drop), text);
    assert_refused(|world, porter| world.set_by_name(porter, path, 1), text);
}

#[track_caller]
fn assert_value_refused(path: &str, value: impl Serialize, text: &str) {
    assert_refused(|world, porter| world.set_by_name(porter, path, value), text);
}

#[test]
fn a_misspelled_name_gets_a_suggestion() {
    assert_path_refused("Vigor.now", "no component is named `Vigor`; did you mean `Vigour`?");
    assert_path_refused("Vigour.nwo", "`nwo`; did you mean `now`?");
    assert_path_refused("Knapsack.itemz.0.count", "`Knapsack` has no `itemz`; did you mean `items`?");
    assert_path_refused("Knapsack.items.0.cuont", "cannot find `Knapsack.items.0.cuont`");
    assert_refused(|world, porter| world.insert_by_name(porter, "vigour", ()), "did you mean `Vigour`?");
    assert_refused(|world, porter| world.remove_by_name(porter, "Knapsak"), "did you mean `Knapsack`?");
}

#[test]
fn an_ambiguous_name_lists_the_paths() {
    assert_path_refused("Beacon.0", "by_name::north::Beacon`, `");
}

#[test]
fn an_index_out_of_range_says_how_many_there_are() {
    assert_path_refused("Knapsack.items.3.count", "`Knapsack.items` has the items 0 to 2, and no `3`");
    assert_path_refused("Knapsack.items.-1", "has the items 0 to 2, and no `-1`");
    assert_path_refused("Waypoints[99999999999999999999999]", "has the items 0 to 1");
}

#[test]
fn a_path_into_what_has_no_such_part_says_what_is_there() {
    assert_path_refused("Vigour.now.x", "`Vigour.now` is a single value, and has no `x`");
    assert_path_refused("Gaze.at.x", "`Gaze.at` is `None`");
    assert_path_refused("Chore.Wait.0", "`Chore` is the variant `Fetch`");
    assert_value_refused("Vigour.max", 1, "a path takes no alias of a field; write `most`");
}

#[test]
fn a_malformed_path_is_refused() {
    assert_path_refused("", "a path starts with the name of a type");
    assert_path_refused(".now", "a path starts with the name of a type");
    assert_path_refused("Vigour..now", "a name must follow each `.`");
    assert_path_refused("Vigour.", "a name must follow each `.`");
    assert_path_refused("Waypoints[0", "a `[` is not closed");
    assert_path_refused("Waypoints[]", "an index or a key must stand between");
    assert_path_refused("Waypoints[0]x", "expected `.` or `[` before `x`");
    assert_path_refused("Waypoints[{]", "in `[{]`");
}

#[test]
fn a_path_past_a_limit_is_refused_briefly() {
    assert_path_refused(&format!("Vigour{}", ".0".repeat(101)), "nested more than 100 deep");
    assert_path_refused(&format!("Vigour{}{}", "[".repeat(2000), "]".repeat(2000)), "deep");
    let (world, porter) = porter();
    let message = world.get_by_name::<u8>(porter, &"é".repeat(1 << 20)).unwrap_err().to_string();
    assert!(message.ends_with("a path can have at most 4096 bytes") && message.len() < 300, "{message}");
}

#[test]
fn a_value_of_the_wrong_type_is_refused() {
    assert_value_refused("Vigour.now", "many", "cannot set `Vigour.now`: expected a whole number from 0 to 255");
    assert_value_refused("Chore", "Idel", "did you mean `Idle`?");
    assert_value_refused("Gaze.at", 7, "expected an entity");
    assert_value_refused("Gaze.at", "@owner", "expected an entity, such as \"3v1\"");
    assert_value_refused("Knapsack.items", json!([{"name": "x", "count": true}]), "field `items.0.count`");
}

#[test]
fn a_number_that_does_not_fit_is_refused() {
    assert_value_refused("Vigour.now", 256, "from 0 to 255, found `256`");
    assert_value_refused("Vigour.now", -1, "found `-1`");
    assert_value_refused("Vigour.now", 1.5, "found `1.5`");
    assert_value_refused("Knapsack.weight", 1e300, "too large for an f32");
}

#[test]
fn a_whole_value_needs_each_field_and_no_other() {
    assert_value_refused("Vigour", json!({"now": 1}), "the field `most` is missing");
    assert_value_refused("Vigour", json!({"now": 1, "most": 2, "least": 0}), "unknown field `least`");
    assert_refused(|world, porter| world.insert_by_name(porter, "Vigour", json!({"nwo": 1})), "did you mean `now`?");
    assert_refused(|world, porter| world.insert_by_name(porter, "Chore", ()), "cannot set `Chore`");
}

#[test]
fn a_value_that_is_nested_too_deep_is_refused() {
    let deep = (0..200).fold(json!(1), |inner, _| json!([inner]));
    assert_value_refused("Knapsack.items", deep, "nested more than 100 deep");
}

#[test]
fn a_read_into_the_wrong_type_is_refused() {
    let (world, porter) = porter();
    assert_error(
        world.get_by_name::<bool>(porter, "Vigour.now"),
        "cannot read `Vigour.now` as this type: expected `true`",
    );
    assert_error(world.get_by_name::<u8>(porter, "Knapsack.weight"), "found `1.5`");
}

#[test]
fn a_dead_entity_a_missing_component_and_a_missing_trait_are_refused() {
    #[derive(Component)]
    #[component(transient)]
    struct Murky;
    assert_path_refused("ChildOf.0", "has no `ChildOf`");
    assert_refused(|world, _| world.set_by_name(Entity::DANGLING, "Vigour.now", 1), "is not alive");
    assert_refused(|world, _| world.insert_by_name(Entity::DANGLING, "Vigour", ()), "is not alive");
    assert_refused(|world, porter| world.insert_by_name(porter, "Murky", ()), "`#[derive(Serialize, Deserialize)]`");
    let mut world = World::new();
    let entity = world.spawn(Murky);
    assert_error(world.get_by_name::<Value>(entity, "Murky"), "`#[derive(Serialize)]`");
}
