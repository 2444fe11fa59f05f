//! Where two worlds differ.

use std::collections::HashMap;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::support::{A, B, Marker, Position, assert_error};

#[derive(Component, Resource, Clone, Default, Serialize, Deserialize)]
struct Larder {
    jars: Vec<u8>,
    bins: HashMap<String, f32>,
    shelves: HashMap<(u8, u8), u8>,
    keeper: Option<Result<u8, u8>>,
}

#[derive(State, Clone, PartialEq, Serialize, Deserialize)]
enum Season {
    Winter,
}

#[derive(Component, Resource)]
#[component(transient)]
#[resource(transient)]
struct Draught;

/// The differences between two worlds that start alike, after `change` to the second.
#[track_caller]
fn diff_after(change: impl FnOnce(&mut World, Entity)) -> Vec<String> {
    let [(ours, _), (mut theirs, entity)] = [(); 2].map(|()| {
        let (mut world, bins) = (World::new(), (0..20).map(|bin| (format!("bin {bin}"), 1.0)).collect());
        let larder = Larder { jars: vec![1, 2], bins, shelves: [((1, 2), 3)].into(), keeper: Some(Ok(1)) };
        world.insert_resource(larder.clone());
        let entity = world.spawn((A(1), larder));
        world.spawn_batch((0..200).map(A));
        (world, entity)
    });
    change(&mut theirs, entity);
    let found = ours.diff(&theirs).unwrap();
    assert_eq!(found.is_empty(), ours.checksum() == theirs.checksum());
    let mirrored = theirs.diff(&ours).unwrap();
    assert!(found.iter().map(Difference::left).eq(mirrored.iter().map(Difference::right)));
    found.iter().map(Difference::to_string).collect()
}

fn nth(slot: u64) -> Entity {
    Entity::from_bits(slot << 32 | 1).unwrap()
}

#[test]
fn equal_worlds_have_none_whatever_their_rows_maps_and_transients() {
    let found = diff_after(|world, _| {
        world.insert_resource(Draught);
        world.insert(nth(5), Draught).unwrap();
        world.insert(nth(70), Marker).unwrap();
        world.remove::<Marker>(nth(70)).unwrap();
    });
    assert_eq!(found, [""; 0]);
}

#[test]
fn each_field_that_differs_is_listed_with_both_values() {
    let found = diff_after(|world, entity| {
        let larder = world.get_mut::<Larder>(entity).unwrap();
        larder.jars = vec![1, 5, 6];
        larder.bins.remove("bin 3");
        larder.shelves.insert((1, 2), 4);
        larder.keeper = Some(Ok(2));
    });
    let expected = [
        "entity 0v1, `Larder.jars.1`: 2 against 5",
        "entity 0v1, `Larder.jars.2`: nothing against 6",
        "entity 0v1, `Larder.bins[\"bin 3\"]`: 1.0 against nothing",
        "entity 0v1, `Larder.shelves[[1, 2]]`: 3 against 4",
        "entity 0v1, `Larder.keeper.Ok.0`: 1 against 2",
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_path_and_a_value_of_a_difference_can_be_written_by_name() {
    let [mut ours, mut theirs] = [World::new(), World::new()];
    let entity = ours.spawn(Larder { jars: vec![1], keeper: Some(Ok(1)), ..Larder::default() });
    let (bins, shelves) = ([("a.\"b\"]".into(), f32::INFINITY)].into(), [((1, 2), 3)].into());
    theirs.spawn(Larder { jars: vec![2], bins, shelves, keeper: Some(Err(1)) });
    for difference in ours.diff(&theirs).unwrap() {
        let value: Value = difference.right().unwrap().parse().unwrap();
        assert_eq!(theirs.get_by_name(entity, difference.path()).as_ref(), Ok(&value));
        ours.set_by_name(difference.entity().unwrap(), difference.path(), value).unwrap();
    }
    assert_eq!(ours.checksum(), theirs.checksum());
}

#[test]
fn differences_come_in_the_order_of_their_entities() {
    let found = diff_after(|world, _| {
        world.insert(nth(130), A(-1)).unwrap();
        world.insert(nth(2), B(4)).unwrap();
        world.disable::<A>(nth(64)).unwrap();
    });
    let expected = [
        "entity 2v1, `B`: nothing against 4",
        "entity 64v1, `(enabled A)`: true against false",
        "entity 130v1, `A.0`: 129 against -1",
    ];
    assert_eq!(found, expected);
}

#[test]
fn an_entity_that_only_one_world_has_is_one_difference() {
    let found = diff_after(|world, _| {
        world.despawn(nth(3)).unwrap();
        world.spawn(());
    });
    assert_eq!(
        found,
        ["entity 3v1, `(entity)`: {\"A\": 2} against nothing", "entity 3v2, `(entity)`: nothing against {}"]
    );
}

#[test]
fn resources_and_next_states_have_no_entity() {
    let found = diff_after(|world, _| {
        world.resource_mut::<Larder>().unwrap().keeper = None;
        world.set_state(Season::Winter);
    });
    assert_eq!(found, ["`Larder.keeper`: {\"Ok\": 1} against null", "`(next Season)`: nothing against \"Winter\""]);
}

#[test]
fn the_ids_to_come_and_pending_removals_count() {
    let found = diff_after(|world, entity| {
        let passing = world.spawn(());
        world.despawn(passing).unwrap();
        world.remove_later::<A>(entity);
    });
    assert_eq!(found, ["`(next ids)`: [] against [\"201v2\"]", "`(pending removals)`: [] against [\"A of 0v1\"]"]);
}

#[test]
fn floats_differ_as_they_do_in_a_checksum() {
    let with = |first: f32, second: f32| {
        let mut world = World::new();
        world.spawn(Larder { bins: [("a".into(), first), ("b".into(), second)].into(), ..Larder::default() });
        world
    };
    let found = with(f32::NAN, 0.0).diff(&with(-f32::NAN, -0.0)).unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(Difference::path)), ["Larder.bins.b"]);
}

#[test]
fn a_type_that_cannot_be_compared_is_named() {
    let mut world = World::new();
    world.spawn(Position(1));
    assert_error(world.diff(&world), "`Position` needs `#[derive(Serialize)]`");
    assert_error(World::new().diff(&world), "`Position` needs `#[derive(Serialize)]`");
}
