//! Any path, with any JSON after a line feed, is refused or followed. A refusal changes nothing, and what is read can be
//! written back unchanged.

#![no_main]

mod kinds;

use std::sync::LazyLock;

use ecs_core::prelude::*;
use serde_json::Value;

const SEEDS: [&str; 8] = [
    "Site.x\n1.5",
    "Life.0\n7",
    "Turret.threat[\"1v1\"]\n3",
    "Turret.seen[0]\n\"0v1\"",
    "Tree.by_cell[[1, true]]\nnull",
    "Tree.branches.0.value\n{\"$some\": null}",
    "Team\n{\"Mixed\": [1, {\"$i128\": \"-99999999999999999999\"}]}",
    "Flat.extra\n4",
];

const SAVE: &str = r#"{"ecs_core_save": 2, "entities": {"1v1": {"Name": "b"}, "0v1": {
    "Site": {"x": 1, "y": 2}, "Life": 3, "Name": "a", "Team": {"Green": {"shade": "x"}}, "Stock": {"a.b": 1}, "Boss": "1v1",
    "Turret": {"target": "1v1", "seen": ["1v1"], "feared": [], "threat": {"1v1": 2}, "slots": [null, "1v1"]},
    "Order": {"type": "Guard", "range": 1}, "Mood": {"t": "Lost", "c": {"since": 1}}, "Loot": [1, "x", []],
    "Flat": {"level": 1, "x": 0, "y": 0, "z": 5}, "Tree": {"branches": [{"value": 1}], "by_cell": [[[1, true], null]]}
}}}"#;

static START: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (mut world, mut bytes) = (World::new(), Vec::new());
    world.load(SAVE.as_bytes(), Format::Json).unwrap();
    world.save(&mut bytes, Format::Binary).unwrap();
    bytes
});

fn check(text: &str) {
    let (path, json) = text.split_once('\n').unwrap_or((text, "1"));
    let (mut world, entity) = (World::new(), Entity::from_bits(1).unwrap());
    world.load(&START[..], Format::Binary).unwrap();
    let before = world.checksum();
    if let Ok(value) = world.get_by_name::<Value>(entity, path) {
        world.set_by_name(entity, path, value).unwrap();
        assert_eq!(world.checksum(), before);
    }
    let Ok(value) = json.parse::<Value>() else { return };
    for write in [World::set_by_name, World::insert_by_name] {
        let before = world.checksum();
        if let Err(error) = write(&mut world, entity, path, &value) {
            assert!(!error.to_string().is_empty() && world.checksum() == before);
        }
        world.__check_invariants().unwrap();
    }
}

fn start() {
    SEEDS.into_iter().for_each(check);
    kinds::sow("paths", SEEDS.map(Vec::from));
}

libfuzzer_sys::fuzz_target!(init: start(), |bytes: &[u8]| check(&String::from_utf8_lossy(bytes)));
