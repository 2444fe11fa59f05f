//! Saves that have been cut, damaged or edited.

use super::*;

#[derive(Component, Serialize, Deserialize)]
#[required(A, B = B(9))]
#[excludes(Marker)]
struct Picky;

#[derive(Component, Serialize, Deserialize)]
struct Partner(#[entity_link(exclusive)] Option<Entity>);

fn sample() -> World {
    let mut world = World::new();
    let (gone, parent) = (world.spawn(()), world.spawn((A(1), StableId(1))));
    world.spawn((ChildOf(parent), Friends { best: Some(parent), remembered: vec![gone] }));
    world.despawn(gone).unwrap();
    world.insert_resource(Tally(3));
    world
}

/// The error, after checking that the world is as it was.
#[track_caller]
fn refusal(bytes: &[u8], format: Format) -> String {
    let mut world = World::new();
    world.spawn(A(7));
    let (sum, restores) = (world.checksum(), Recorder::new(&mut world, |_: &OnRestore, _| ()));
    let error = world.load(bytes, format).expect_err("it should have been refused");
    assert!(world.checksum() == sum && restores.take().is_empty());
    error.to_string()
}

fn edited(entities: &str, ledger: &str) -> String {
    format!(r#"{{"ecs_core_save": 1, "entities": {{ {entities} }}, "ledger": {{ {ledger} }} }}"#)
}

#[test]
fn a_save_that_is_cut_anywhere_is_refused() {
    for format in FORMATS {
        let bytes = saved(&sample(), format);
        for len in 1..bytes.trim_ascii_end().len() {
            let told = refusal(&bytes[..len], format);
            assert!(format != Format::Binary || told.contains("cut short"), "{told}");
        }
    }
    assert!(refusal(b"", Format::Json).contains("it is empty"));
}

#[test]
fn a_flipped_bit_is_refused_in_binary_and_never_panics_in_text() {
    for format in FORMATS {
        let bytes = saved(&sample(), format);
        for bit in 0..bytes.len() * 8 {
            let mut flipped = bytes.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            let mut world = World::new();
            match format {
                Format::Binary => assert!(refusal(&flipped, format).contains("damaged")),
                _ if world.load(&flipped[..], format).is_ok() => {
                    world.update().and_then(|()| world.checksum()).map(drop).unwrap()
                }
                _ => assert!(world.is_empty()),
            }
        }
    }
}

#[test]
fn a_binary_save_with_any_byte_changed_and_a_true_checksum_is_safe_to_load() {
    let bytes = saved(&sample(), Format::Binary);
    let mut refused = 0;
    for (index, byte) in (8..bytes.len() - 8).flat_map(|index| [0, 1, 21, 24, 0x7f, 0xff].map(|byte| (index, byte))) {
        let mut body = bytes[..bytes.len() - 8].to_vec();
        body[index] = byte;
        body.extend(xxhash_rust::xxh3::xxh3_64(&body).to_le_bytes());
        let mut world = World::new();
        refused += usize::from(world.load(&body[..], Format::Binary).is_err());
        world.update().unwrap();
        world.clear();
    }
    assert!(refused > bytes.len() * 3);
}

#[test]
fn a_newer_version_or_another_format_is_named() {
    let (mut binary, text) = (saved(&sample(), Format::Binary), saved(&sample(), Format::Json));
    assert!(refusal(&binary, Format::Ron).contains("use `Format::Binary`"));
    assert!(refusal(&text, Format::Binary).contains("of another format"));
    assert!(refusal(br#"{"unit": {}}"#, Format::Json).contains("it is no save"));
    binary[8] = 3;
    assert!(refusal(&binary, Format::Binary).contains("format version 3"));
    assert!(refusal(br#"{"ecs_core_save": 3, "novel": []}"#, Format::Json).contains("format version 3"));
}

#[test]
fn an_edit_that_breaks_a_rule_is_named() {
    for (entities, ledger, told) in [
        (r#""0v1": {}, "0v1": {}"#, "", "`0v1` is given twice"),
        (r#""0v1": {}, "0v2": {}"#, "", "entity 0v2 repeats the id or the slot"),
        (r#""0v1": {}"#, r#""free": ["0v2"]"#, "the free list has 0v2, but that slot is alive"),
        ("", r#""free": ["0v2", "0v3"]"#, "is free twice"),
        (r#""4000000000v1": {}"#, "", "slot 4000000000, but only 1 living and free"),
        (r#""DANGLING": {}"#, "", "too large"),
        ("", r#""slots": 4294967295"#, "too large"),
        (r#""0v0": {}"#, "", "expected an entity's id"),
        (r#""0v1": {"Picky": {}}"#, "", "`Picky` requires `A`, which entity 0v1 lacks"),
        (r#""0v1": {"Picky": {}, "A": 1, "Marker": {}}"#, "", "`Picky` excludes `Marker`"),
        (r#""0v1": {"A": 1, "suite::support::A": 2}"#, "", "entity 0v1 has `A` twice"),
        (r#""0v1": {"StableId": 1}, "1v1": {"StableId": 1, "A": 1}"#, "", "`StableId` is unique"),
        (r#""0v1": {"ChildOf": "0v1"}"#, "", "from entity 0v1 to 0v1 is part of a loop"),
        (r#""0v1": {"ChildOf": "1v1"}, "1v1": {"ChildOf": "2v1"}, "2v1": {"ChildOf": "1v1"}"#, "", "is part of a loop"),
        (r#""0v1": {"Partner": "0v1"}, "1v1": {"Partner": "0v1"}"#, "", "`Partner` is exclusive"),
        (r#""0v1": {"A": "1"}"#, "", "line 1, column 49: component `A`: expected a whole number"),
        (r#""0v1": {"Freinds": {}}"#, "", "no type `Freinds`"),
        (r#""0v1": {"A": 1}"#, r#""versions": {"A": 2}"#, "version 2 of `A`, and this program only version 1"),
        ("", r#""fre": []"#, "did you mean `free`?"),
    ] {
        let found = refusal(edited(entities, ledger).as_bytes(), Format::Json);
        assert!(found.contains(told), "{entities} {ledger}: {found}");
    }
}

#[test]
fn an_edit_that_keeps_the_rules_is_taken_in() {
    let entities = r#""3v1": {"Picky": {}, "A": 1.0,}, /* no 0v1 any more */ "1v1": {"Friends": {"best": "0v1", "remembered": []}}"#;
    let ledger = r#""disabled": {"A": ["0v1"]}, "links": {"Friends": [["1v1", "best", "3v1"], ["1v1", "best", "3v1"], ["9v9", "best", "1v1"]]}"#;
    let bytes: Vec<_> =
        format!("\u{feff}{}\r\n", edited(entities, ledger)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut world = loaded(&bytes, Format::Json);
    let (picky, b) = world.query::<(Entity, &B)>().single().unwrap();
    assert_eq!((*b, world.sources::<Friends>(picky).count()), (B(9), 0));
    world.update().unwrap();
    assert_eq!((world.query::<&Friends>().single().unwrap().best, world.spawn(()).to_string()), (None, "4v1".into()));
}

#[test]
fn a_tool_may_write_every_number_with_a_point() {
    let text = r#"{"ecs_core_save": 1.0, "entities": {"0v1": {"A": 5.0}}, "ledger": {"slots": 1.0}}"#;
    assert_eq!(all_a(&loaded(text.as_bytes(), Format::Json)), [5]);
}
