//! What a visitor is given when it does not say its type, as under `flatten` and in tagged and untagged enums.

use std::fmt;

use ecs_format::Format::{Json, Ron};
use ecs_format::{BinaryReader, Format, Precision, Purpose};
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

use crate::other_crates::for_each_case;
use crate::support::*;

/// The calls that a visitor of any value has had.
#[derive(Debug, PartialEq, Serialize)]
struct Calls(String);

/// The same, after serde has buffered the value.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Buffered {
    Only(Calls),
}

impl<'de> Deserialize<'de> for Calls {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Recorder).map(Self)
    }
}

struct Recorder;

macro_rules! record {
    ($($method:ident $Type:ty,)*) => {$(
        fn $method<E>(self, value: $Type) -> Result<String, E> {
            Ok(format!("{} {value:?}", stringify!($Type)))
        }
    )*};
}

impl<'de> Visitor<'de> for Recorder {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("anything")
    }

    record! {
        visit_bool bool, visit_u8 u8, visit_u64 u64, visit_i8 i8, visit_i32 i32, visit_i64 i64, visit_f32 f32,
        visit_f64 f64, visit_char char, visit_str &str, visit_bytes &[u8],
    }

    fn visit_unit<E>(self) -> Result<String, E> {
        Ok("unit".into())
    }

    fn visit_none<E>(self) -> Result<String, E> {
        Ok("none".into())
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<String, D::Error> {
        Ok(format!("some({})", Calls::deserialize(deserializer)?.0))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<String, A::Error> {
        let items = std::iter::from_fn(|| items.next_element::<Calls>().transpose());
        Ok(format!("[{}]", items.map(|item| Ok(item?.0 + ", ")).collect::<Result<String, _>>()?))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<String, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry::<Calls, Calls>().transpose());
        let entries = entries.map(|entry| entry.map(|(key, value)| format!("{}: {}, ", key.0, value.0)));
        Ok(format!("{{{}}}", entries.collect::<Result<String, _>>()?))
    }
}

/// The value of a text, whether or not its fields seem unknown to a type that writes none.
fn read_text(text: &str, format: Format) -> Option<Buffered> {
    try_read(&[text], format).0
}

#[test]
fn the_most_precise_text_gives_what_the_bytes_do() {
    for_each_case(|case, _| {
        let Ok(from_bytes) = through_binary::<Buffered>(&case.value) else { return false };
        let writer = write(&case.value, Purpose::Text);
        let tree = BinaryReader::new(&writer.bytes, writer.shapes()).precise_node(Precision::Numbers, &spell_entity);
        for format in [Json, Ron] {
            let text = print_tree(tree.as_ref().unwrap(), format);
            assert_eq!(read_text(&text, format).as_ref(), Some(&from_bytes), "seed {}: {text}", case.seed);
        }
        true
    });
}

#[test]
fn a_reader_that_is_like_text_gives_what_the_plain_text_does() {
    for_each_case(|case, _| {
        let value = (&case.value, Entity(7));
        let writer = write(&value, Purpose::Text);
        let applies = |format| {
            let mut reader = BinaryReader::like_text(&writer.bytes, writer.shapes(), format, spell_entity);
            let Ok(from_bytes) = Buffered::deserialize(&mut reader) else { return false };
            let text = print(&value, format);
            assert_eq!(read_text(&text, format), Some(from_bytes), "seed {}: {text}", case.seed);
            true
        };
        applies(Json) | applies(Ron)
    });
}

#[test]
fn an_exact_spelling_is_an_ordinary_object_until_it_is_resolved() {
    let text = r##"{"$entity": "#7"}"##;
    let tree = ecs_format::TextFile::decode(text.as_bytes(), Json).parse(0, &mut Vec::new()).unwrap();
    assert_eq!(tree.entries().map(<[_]>::len), Some(1));
    assert_eq!(read_text(text, Json), Some(Buffered::Only(Calls("u64 7".into()))));
}
