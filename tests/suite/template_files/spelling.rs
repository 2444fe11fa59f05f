//! The ways in which a value can be written, checked against `serde_json` and `ron`.

use std::collections::BTreeSet;
use std::time::Duration;

use super::*;

in_files! {
    struct Everything {
        wide: (u64, i64, u128, i128),
        floats: Vec<f32>,
        doubles: [f64; 4],
        text: (String, char),
        moods: Vec<Mood>,
        nested: Vec<Option<Vitality>>,
        keyed: (BTreeMap<i8, bool>, BTreeMap<String, ()>, BTreeSet<u8>),
        tagged: (Damage, Order, Earthling),
        wait: Duration,
    }
    #[serde(untagged)]
    enum Loot { Coins(u32), Item { name: String }, Nothing {} }
}

fn everything() -> Everything {
    Everything {
        wide: (u64::MAX, i64::MIN + 1, u128::MAX, i128::MIN),
        floats: vec![0.1, -0.0, f32::MAX, f32::MIN_POSITIVE / 4.0, 7.038531e-26, 16_777_216.0],
        doubles: [0.1 + 0.2, 5e-324, f64::MAX, 2.2250738585072014e-308],
        text: ("\"é\\\n\t\u{1}\u{7f}😀/*".into(), '\''),
        moods: vec![Mood::Idle, Mood::Fleeing(1.0), Mood::Hunting { range: 2.0, patience: 3 }, Mood::Between(4, 5)],
        nested: vec![None, Some(Vitality(1))],
        keyed: ([(-1, true)].into(), [("a b".into(), ())].into(), [1].into()),
        tagged: (Damage::Fire { heat: 1, spread: Some(2) }, Order::Go { speed: 1, stealthy: None }, Earthling),
        wait: Duration::from_millis(1_500),
    }
}

fn with(component: &str, spelled: &str, format: Format) -> Templates {
    Templates::parse(&format!("{{\"t\": {{\"components\": {{\"{component}\": {spelled} }} }} }}"), format).unwrap()
}

#[test]
fn what_the_usual_crates_write_is_read_to_the_bit() {
    let named = ron::ser::PrettyConfig::new().struct_names(true);
    let terse = ron::extensions::Extensions::IMPLICIT_SOME | ron::extensions::Extensions::UNWRAP_NEWTYPES;
    for (text, format) in [
        (serde_json::to_string_pretty(&everything()).unwrap(), Format::Json),
        (ron::to_string(&everything()).unwrap(), Format::Ron),
        (ron::ser::to_string_pretty(&everything(), named.number_suffixes(true)).unwrap(), Format::Ron),
        (ron::Options::default().with_default_extension(terse).to_string(&everything()).unwrap(), Format::Ron),
    ] {
        assert_eq!(
            format!("{:?}", value::<Everything>(&with("Everything", &text, format), "t")),
            format!("{:?}", everything()),
            "{text}"
        );
    }
}

#[test]
fn what_is_written_is_read_by_the_usual_crates() {
    #[derive(Deserialize)]
    struct Written {
        components: BTreeMap<String, Everything>,
    }
    let set = with("Everything", &serde_json::to_string(&everything()).unwrap(), Format::Json);
    let from_json: BTreeMap<String, Written> = serde_json::from_str(&set.to_text(Format::Json).unwrap()).unwrap();
    let from_ron: BTreeMap<String, Written> = ron::from_str(&set.to_text(Format::Ron).unwrap()).unwrap();
    assert_eq!(from_ron["t"].components["Everything"], everything());
    // By default, serde_json does not promise the last bit of a float.
    assert_eq!(
        Everything { doubles: everything().doubles, ..from_json["t"].components["Everything"].clone() },
        everything()
    );
}

#[test]
fn a_number_has_many_spellings() {
    for spelled in [
        "50",
        "50.0",
        "5e1",
        "0.5E+2",
        "500e-1",
        "+50",
        "050",
        "5_0",
        "0x32",
        "0b110010",
        "50u32",
        "50.",
        "(50)",
        "Vitality(50)",
    ] {
        assert_eq!(value::<Vitality>(&with("Vitality", spelled, Format::Ron), "t"), Vitality(50), "{spelled}");
    }
    for (spelled, x) in [
        ("1", 1.0),
        (".5", 0.5),
        ("-inf", f32::NEG_INFINITY),
        ("Infinity", f32::INFINITY),
        (r#"{"$float": "inf"}"#, f32::INFINITY),
    ] {
        assert_eq!(value::<Site>(&with("Site", &format!("{{x: {spelled}, y: 0,}}"), Format::Json), "t").x, x);
    }
}

#[test]
fn a_whole_number_may_have_a_point_where_serde_does_not_tell_the_type() {
    let set = with("Damage", r#"{"type": "fire", "heat": 3.0, "spread": 2e1}"#, Format::Json);
    assert_eq!(value::<Damage>(&set, "t"), Damage::Fire { heat: 3, spread: Some(20) });
    let spelled = r#"{"level": 1, "reach": -0.0, "size": {"width": 1.0, "height": 2}, "bonus": -7.0}"#;
    let rest = value::<Flat>(&with("Flat", spelled, Format::Json), "t").rest;
    assert_eq!((rest.reach.to_bits(), rest.size.width, rest.bonus), ((-0.0_f32).to_bits(), 1, -7));
}

#[test]
fn escapes_and_raw_strings_are_read() {
    for spelled in [r#""\u00e9\ud83d\ude00\/""#, r#""\u{e9}\u{1F600}\x2f""#, r##"r#"é😀/"#"##] {
        assert_eq!(value::<Title>(&with("Title", spelled, Format::Ron), "t").0, "é😀/");
    }
}

#[test]
fn an_untagged_enum_keeps_the_fields_that_choose_its_variant() {
    assert_eq!(
        value::<Loot>(&with("Loot", r#"{"name": "key"}"#, Format::Json), "t"),
        Loot::Item { name: "key".into() }
    );
    assert_eq!(value::<Loot>(&with("Loot", "5", Format::Json), "t"), Loot::Coins(5));
}

#[test]
fn of_two_components_of_one_name_the_one_that_can_be_read_is_meant() {
    mod engine {
        #[derive(ecs_core::Component)]
        struct Nickname;
    }
    mod tool {
        #[derive(ecs_core::Component, serde::Deserialize)]
        struct Nickname;
    }
    in_files! {
        struct Nickname(String);
    }
    let set =
        json(r#"{ "t": { "components": { "Nickname": "Ada" } }, "u": { "parent": "t", "without": ["Nickname"] } }"#);
    let set = json(&set.to_text(Format::Json).unwrap());
    assert_eq!((value(&set, "t"), set.get("u").unwrap().has::<Nickname>()), (Nickname("Ada".into()), false));
}
