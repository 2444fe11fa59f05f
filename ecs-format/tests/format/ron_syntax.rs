//! RON as people type it is read as `ron` reads it.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::fmt::Debug;
use std::ops::{Range, RangeFrom, RangeInclusive, RangeTo};

use ecs_format::Format::{Json, Ron};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::support::*;

/// Both `ron` and we read each text as `expected`.
#[track_caller]
fn assert_both_read<T: Serialize + DeserializeOwned + PartialEq + Debug>(texts: &[&str], expected: T) {
    for text in texts {
        assert_eq!(ron::from_str::<T>(text).as_ref(), Ok(&expected), "`ron`: {text}");
        assert_eq!(read::<T>(&[text], Ron), expected, "{text}");
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[allow(non_camel_case_types)]
enum Keyword {
    Infinity,
    null,
    r#true,
    NaN,
    None,
    Some { a: u8 },
    inf(u8),
    value(u8),
    Content { a: u8 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Buffered<T> {
    Only(T),
}

#[test]
fn a_byte_string_is_utf8_and_each_x_escape_is_a_byte() {
    assert_both_read(&[r#"b"é""#, r#"b"\xC3\xA9""#, r#"b"\u{e9}""#, r##"br#"é"#"##, "[195, 169]"], CString::from(c"é"));
    assert_eq!(read::<Vec<u8>>(&[r#"b"é\xff""#], Ron), [195, 169, 255]);
    assert_both_read(&["b'a'", r"b'\x61'"], 97_u8);
}

#[test]
fn x_escapes_in_a_string_make_up_utf8() {
    assert_both_read(&[r#""\xC3\xA9""#], "é".to_owned());
}

#[test]
fn an_x_escape_that_is_no_utf8_or_is_in_json_is_a_character() {
    assert_eq!(read::<(String, char)>(&[r#"("\xe9t\xe9", '\xe9')"#], Ron), ("été".into(), 'é'));
    assert_eq!(read::<String>(&[r#""\xC3\xA9""#], Json), "Ã©");
}

#[test]
fn a_backslash_joins_the_lines_of_a_string() {
    assert_both_read(&["\"a \\\n    b\"", "\"a \\\r\n\r\n\tb\""], "a b".to_owned());
}

#[test]
fn a_character_needs_no_escape() {
    assert_both_read(&["[''', '\0', '\r', '\n']", "[\n''', '\0', '\r', '\n']"], vec!['\'', '\0', '\r', '\n']);
    assert_both_read(&["\"a\rb\"\n"], "a\rb".to_owned());
}

#[test]
fn ranges_are_read() {
    assert_both_read::<Range<u8>>(&["2..6", "0x2..6u8", "(start: 2, end: 6)"], 2..6);
    assert_both_read::<RangeInclusive<f32>>(&["-.5..=inf"], -0.5..=f32::INFINITY);
    assert_both_read::<RangeInclusive<u8>>(&["b'a'..=b'z'"], b'a'..=b'z');
    assert_both_read::<(RangeFrom<i8>, RangeTo<i8>)>(&["(-1.., ..-1)"], (-1.., ..-1));
    assert_both_read(&["2..6"], Buffered::Only(2..6));
}

#[test]
fn a_range_of_another_kind_is_a_mistake() {
    let (_, faults) = try_read::<Range<u8>>(&["2..=6"], Ron);
    assert_eq!(faults[0].message, "expected an object of `start`, `end`, found a `RangeInclusive`");
}

#[test]
fn unwrap_variant_newtypes_leaves_out_a_pair_of_parentheses() {
    let with = |text| format!("#![enable(unwrap_variant_newtypes)] {text}");
    assert_both_read(&[&with("Some(x: 4, y: 5)")], Some(Point { x: 4, y: 5 }));
    assert_both_read(&[&with("Some(4, true)")], Some(Pair(4, true)));
    assert_both_read(&[&with("Some()")], Some(Marker));
    assert_both_read(&[&with("Some([[]])")], Some((vec![Vec::<u8>::new()],)));
    assert_both_read(&[&with("Some(x: 4, y: 5)")], Buffered::Only(Some(Point { x: 4, y: 5 })));
}

#[test]
fn an_extension_that_the_file_does_not_state_is_read_too() {
    assert_eq!(read::<Option<[u8; 1]>>(&["Some(4)"], Ron), Some([4]));
}

#[test]
fn a_variant_may_have_the_name_of_a_value() {
    use Keyword::*;
    let text = "[Infinity, null, true, NaN, None, Some(a: 1), inf(2), r#None]";
    assert_both_read(&[text], vec![Infinity, null, r#true, NaN, None, Some { a: 1 }, inf(2), None]);
    let text = "[Infinity, null, value(1), Content(a: 2)]";
    assert_both_read(&[text], Buffered::Only(vec![Infinity, null, value(1), Content { a: 2 }]));
}

#[test]
fn a_tagged_enum_may_give_the_names_that_ron_writes() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "t", content = "c", expecting = "an order")]
    enum Adjacent {
        Go { speed: u8 },
    }
    assert_both_read(&["Adjacent(t: Go, c: Go(speed: 1))"], Adjacent::Go { speed: 1 });
    assert_both_read(&[r#"Shape(type: "Circle", radius: 1)"#], InternallyTagged::Circle { radius: 1 });
}

#[test]
fn a_visitor_of_any_value_still_gets_a_variant_as_an_object() {
    assert_eq!(read::<serde_json::Value>(&["[Go(speed: 1)]"], Ron), serde_json::json!([{"Go": {"speed": 1}}]));
    assert_eq!(read::<serde_json::Value>(&["r#Some(a: 1)"], Ron), serde_json::json!({"Some": {"a": 1}}));
}

#[test]
fn attributes_may_have_spaces_comments_and_brackets_in_strings() {
    let texts =
        ["# ! [ enable ( implicit_some , ) ] 1", "#![enable(/* ] */ implicit_some)] 1", r#"#![type = "[u8]"] Some(1)"#];
    assert_both_read(&texts, Some(1_u8));
}

#[test]
fn direction_marks_are_white_space() {
    assert_both_read(&["\u{200e}{\u{200f}1\u{85}:\u{b}2}"], BTreeMap::from([(1_u8, 2_u8)]));
}

#[test]
fn a_character_bytes_and_none_keep_their_kind_where_serde_does_not_tell_the_type() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Any {
        Unit(()),
        Text(String),
        Letter(char),
        List(Vec<u8>),
        Bytes(CString),
        Maybe(Option<bool>),
    }
    assert_both_read(
        &[r#"['a', b"\xff", None]"#],
        vec![Any::Letter('a'), Any::Bytes(c"\xff".into()), Any::Maybe(None)],
    );
    assert_eq!(read::<Any>(&["'a'"], Json), Any::Text("a".into()));
    assert_both_read(&["(1)", "(1,)"], Buffered::Only([1_u8]));
}

#[test]
fn they_still_do_for_text_a_list_and_a_unit_there() {
    let value: Buffered<(String, Vec<u8>, (), Health)> = read(&[r#"('a', b"a", None, (1))"#], Ron);
    assert_eq!(value, Buffered::Only(("a".into(), vec![97], (), Health(1))));
}

#[test]
fn what_only_this_parser_allows_is_still_read() {
    let text = r#"("a": "\u00e9\/", max-hp: 50., "c": null)"#;
    let value: BTreeMap<String, serde_json::Value> = read(&[text], Ron);
    assert_eq!(serde_json::to_string(&value).unwrap(), r#"{"a":"é/","c":null,"max-hp":50.0}"#);
    assert_eq!(read::<(f32, f32)>(&["(Infinity, -Infinity)"], Ron), (f32::INFINITY, f32::NEG_INFINITY));
}

#[test]
fn names_and_short_values_are_printed_as_ron_has_them() {
    #[derive(Serialize)]
    #[serde(rename_all = "kebab-case")]
    struct Kebab {
        max_hp: [u8; 1],
        empty: Empty,
        name: Keyword,
        nan: f32,
    }
    #[derive(Serialize)]
    struct Empty {}
    let value = Kebab { max_hp: [1], empty: Empty {}, name: Keyword::None, nan: -f32::NAN };
    assert_eq!(print(&value, Ron), "(r#max-hp: (1,), empty: (), name: r#None, nan: -NaN)");
}
