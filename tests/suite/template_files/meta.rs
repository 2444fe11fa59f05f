//! `meta`: a value of the game's own on a template.

use super::*;
use crate::support::assert_error;

#[derive(Debug, PartialEq, Deserialize)]
struct Spawning {
    weight: u32,
    #[serde(default)]
    depths: Vec<u8>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Look {
    size: Extent,
    mood: Mood,
}

const RATS: &str = r#"{
    "rat":   { "meta": { "weight": 9, "depths": [1, 2], "size": { "width": 1, "height": 2 }, "mood": { "Fleeing": 1 } } },
    "giant": { "parent": "rat", "meta": { "depths": [5], "size": { "width": 3 }, "mood": { "Between": [1, 2] } } },
    "grey":  { "parent": "rat" },
    "pet":   { "parent": "rat", "meta": null },
    "rock":  {},
    "coin":  { "meta": 2.5 }
}"#;

#[test]
fn meta_is_read_as_any_type_and_no_entity_carries_it() {
    let (set, mut world) = (json(RATS), World::new());
    assert_eq!(set.meta("rat"), Ok(Some(Spawning { weight: 9, depths: vec![1, 2] })));
    assert_eq!((set.meta("coin"), set.meta::<f32>("rock")), (Ok(Some(2.5)), Ok(None)));
    assert_eq!(set.meta::<serde_json::Value>("rat").unwrap().unwrap()["mood"]["Fleeing"], 1);
    let rat = set.spawn("rat", &mut world).unwrap();
    assert_eq!(world.components(rat).unwrap().count(), 0);
}

#[test]
fn meta_is_inherited_and_patched_key_by_key_also_through_the_text_of_a_set() {
    let mut set = json(RATS);
    set.overlay_text(r#"{ "rat": (meta: (weight: 4)) }"#, Format::Ron).unwrap();
    let again =
        [Format::Json, Format::Ron].map(|format| Templates::parse(&set.to_text(format).unwrap(), format).unwrap());
    for set in again.iter().chain([&set]) {
        assert_eq!(set.meta("grey"), Ok(Some(Spawning { weight: 4, depths: vec![1, 2] })));
        assert_eq!(set.meta("giant"), Ok(Some(Spawning { weight: 4, depths: vec![5] })));
        assert_eq!(
            set.meta("giant"),
            Ok(Some(Look { size: Extent { width: 3, height: 2 }, mood: Mood::Between(1, 2) }))
        );
        assert_eq!(set.meta::<Spawning>("pet"), Ok(None));
    }
}

#[test]
fn meta_that_does_not_fit_the_type_is_a_mistake_with_its_place() {
    let set =
        Templates::parse_files([("a.ron", "{}"), ("b.json", "{\"rat\": {\n\"meta\": {\"weight\": -1}}}")]).unwrap();
    assert_error(
        set.meta::<Spawning>("rat"),
        "b.json:2:20: template `rat`, field `meta.weight`: expected a whole number",
    );
    assert_error(set.meta::<Look>("rat"), "the field `size` is missing");
    assert_error(set.meta::<Look>("rats"), "no template is named `rats`; did you mean `rat`?");
}

#[test]
fn a_type_can_refuse_the_fields_that_it_lacks() {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Strict {}
    assert_error(json(RATS).meta::<Strict>("rat"), "unknown field `weight`");
}

#[test]
fn a_child_has_no_meta() {
    assert_error(Templates::parse(r#"{"t": {"children": {"c": {"meta": 1}}}}"#, Format::Json), "a child has no `meta`");
}
