//! Printing straight from the binary encoding gives the same text as printing a tree.

use std::collections::BTreeMap;

use ecs_format::Format::{Json, Ron};
use ecs_format::{BinaryReader, BinaryWriter, Printer, Purpose};
use serde::Serialize;

use crate::support::*;

#[derive(Serialize)]
struct Wrapper<T>(T);

#[track_caller]
fn assert_prints_as_its_tree(value: impl Serialize) {
    let mut writer = BinaryWriter::new(Purpose::Text);
    value.serialize(&mut writer).unwrap();
    for format in [Json, Ron] {
        let mut reader = BinaryReader::new(&writer.bytes, writer.shapes());
        let mut printer = Printer::new(format);
        reader.print(&mut printer, &|entity| entity.to_string()).unwrap();
        assert!(printer.text == print(&value, format) && reader.left() == 0, "{format:?}");
    }
}

fn numbers() -> Vec<Wrapper<u32>> {
    (0..5_000).map(Wrapper).collect()
}

#[test]
fn a_short_value_prints_as_its_tree() {
    assert_prints_as_its_tree(sample());
}

#[test]
fn long_lists_structs_and_maps_print_as_their_trees() {
    #[derive(Serialize)]
    struct Nested {
        short: (u8, Option<u8>),
        lists: BTreeMap<&'static str, Vec<Wrapper<u32>>>,
        wrapped: Option<Wrapper<Vec<Wrapper<u32>>>>,
    }
    let lists = [("empty", Vec::new()), ("with \"quotes\"", numbers())].into();
    assert_prints_as_its_tree(vec![Nested { short: (1, None), lists, wrapped: Some(Wrapper(numbers())) }]);
}

#[test]
fn long_values_with_unusual_keys_print_as_their_trees() {
    #[derive(Serialize)]
    struct Renamed {
        #[serde(rename = "not a name")]
        list: Vec<Wrapper<u32>>,
    }
    assert_prints_as_its_tree(Renamed { list: numbers() });
    assert_prints_as_its_tree(BTreeMap::from([("$some", numbers())]));
    assert_prints_as_its_tree(BTreeMap::from([((1, 2), numbers())]));
}
