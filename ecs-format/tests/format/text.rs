//! JSON and RON are printed and parsed without loss, and agree with `serde_json` and `ron`.

use std::collections::BTreeMap;
use std::fmt::Debug;

use ecs_format::Format::{Json, Ron};
use ecs_format::{Format, Kind, Node, Printer, TextFile, read_whole};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::*;

#[track_caller]
fn assert_round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    for format in [Json, Ron] {
        let text = print(&value, format);
        assert_eq!(read::<T>(&[&text], format), value, "{text}");
    }
}

#[test]
fn a_value_round_trips() {
    assert_round_trip(sample());
}

#[test]
fn nested_options_stay_distinct() {
    assert_round_trip([None, Some(None), Some(Some(()))]);
}

#[test]
fn the_widest_integers_round_trip() {
    assert_round_trip((u128::MAX, i128::MIN));
}

#[test]
fn a_map_with_compound_keys_round_trips() {
    assert_round_trip(BTreeMap::from([((1_u8, 2_u8), true)]));
}

#[test]
fn a_map_with_a_reserved_key_round_trips() {
    assert_round_trip(BTreeMap::from([("$float".to_owned(), "inf".to_owned())]));
}

#[test]
fn flattened_structs_and_tagged_enums_round_trip() {
    assert_round_trip(Flattened { id: 1, point: Point { x: 2, y: 3 } });
    assert_round_trip(InternallyTagged::Circle { radius: 1 });
    assert_round_trip(AdjacentlyTagged::At(Point { x: 1, y: 2 }));
}

#[test]
fn an_entity_round_trips_as_its_spelling() {
    assert_round_trip(Entity(7));
}

#[test]
fn floats_keep_every_bit() {
    for format in [Json, Ron] {
        for value in [0.1, -0.0, f32::MAX, f32::from_bits(1), f32::NEG_INFINITY, f32::NAN, f32::from_bits(0x7fc0_1234)]
        {
            let text = print(&value, format);
            assert_eq!(read::<f32>(&[&text], format).to_bits(), value.to_bits(), "{text}");
        }
    }
}

#[test]
fn a_parsed_text_prints_the_same() {
    for format in [Json, Ron] {
        let text = print(&sample(), format);
        assert_eq!(print_tree(&parse_all(&[&text], format)[0], format), text);
    }
}

#[test]
fn serde_json_reads_what_is_printed() {
    assert_eq!(serde_json::from_str::<Sample>(&print(&sample(), Json)).unwrap(), sample());
}

#[test]
fn ron_reads_what_is_printed() {
    assert_eq!(ron::from_str::<Sample>(&print(&sample(), Ron)).unwrap(), sample());
}

#[test]
fn what_serde_json_writes_is_read() {
    assert_eq!(read::<Sample>(&[&serde_json::to_string(&sample()).unwrap()], Json), sample());
}

#[test]
fn what_ron_writes_with_the_names_of_structs_is_read() {
    let text = ron::ser::to_string_pretty(&sample(), ron::ser::PrettyConfig::new().struct_names(true)).unwrap();
    assert_eq!(read::<Sample>(&[&text], Ron), sample());
}

#[test]
fn json_has_spellings_for_what_it_lacks() {
    assert_eq!(print(&f32::INFINITY, Json), r#"{"$float": "inf"}"#);
    assert_eq!(print(&Some(()), Json), r#"{"$some": null}"#);
    assert_eq!(print(&BTreeMap::from([((1, 2), 3)]), Json), "[[[1, 2], 3]]");
}

#[test]
fn a_value_that_is_too_wide_gets_a_line_for_each_part() {
    let word = "a".repeat(60);
    assert_eq!(print(&[[&word], [&word]], Json), format!("[\n  [\"{word}\"],\n  [\"{word}\"]\n]\n"));
}

#[test]
fn an_object_can_be_printed_entry_by_entry() {
    let mut printer = Printer::new(Ron);
    printer.open_object();
    printer.key("a");
    printer.value(&Node::number(1));
    printer.close();
    assert_eq!(printer.text, "{\n  \"a\": 1,\n}\n");
}

#[test]
fn json_may_have_comments_bare_keys_and_trailing_commas() {
    assert_eq!(read::<Point>(&["{ x: 1, // one\n /* two */ y: 2, }"], Json), Point { x: 1, y: 2 });
}

#[test]
fn numbers_may_be_spelled_as_in_rust() {
    assert_eq!(read::<Vec<u16>>(&["[0xff, 0o7, 0b11, 1_000, +5u16]"], Ron), [255, 7, 3, 1000, 5]);
}

#[test]
fn a_whole_number_may_have_a_point_or_an_exponent() {
    assert_eq!(["50", "50.0", "5e1"].map(read_whole::<u8>), [Some(50); 3]);
}

#[test]
fn a_fraction_or_an_overflow_is_no_whole_number() {
    assert_eq!(["0.5", "5e-1", "256", "1e99", "-1"].map(read_whole::<u8>), [None; 5]);
}

#[test]
fn a_file_with_no_value_is_a_unit() {
    assert_eq!(parse_all(&["// nothing"], Json)[0].kind, Kind::Unit);
}

#[test]
fn utf16_with_a_byte_order_mark_is_decoded() {
    let bytes: Vec<u8> = "\u{feff}\"é\"".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let tree = TextFile::decode(&bytes, Json).parse(0, &mut Vec::new()).unwrap();
    assert_eq!(tree.kind, Kind::Str("é".into()));
}

#[test]
fn the_extension_gives_the_format_in_any_case() {
    let formats = ["a.JSONC", "a.ron", "a.sav", "a.txt", "a"].map(Format::of_path);
    assert_eq!(formats, [Some(Json), Some(Ron), Some(Format::Binary), None, None]);
}
