//! Printing straight from the binary encoding gives the same text as printing a tree.

use std::collections::BTreeMap;

use ecs_format::Format::{Json, Ron};
use ecs_format::{BinaryReader, BinaryWriter, Printer, Purpose};
use serde::Serialize;

use crate::support::*;

#[derive(Clone, Serialize)]
struct Wrapper<T>(T);

#[track_caller]
fn assert_prints_as_its_tree(value: impl Serialize) {
    let mut writer = BinaryWriter::new(Purpose::Text);
    value.serialize(&mut writer).unwrap();
    for format in [Json, Ron] {
        let mut reader = BinaryReader::new(&writer.bytes, writer.shapes());
        let mut printer = Printer::new(format);
        reader.print(&mut printer, &spell_entity, &mut |_| {}).unwrap();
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

#[test]
fn long_variants_tuples_bytes_and_pairs_print_as_their_trees() {
    #[derive(Serialize)]
    enum Variant<T> {
        Newtype(T),
        Tuple(u8, T),
        Struct {
            #[serde(rename = "kebab-case")]
            field: T,
        },
        #[serde(rename = "two words")]
        Spaced(T),
        #[serde(rename = "$some")]
        Reserved(T),
    }
    use Variant::*;
    let list = &numbers();
    assert_prints_as_its_tree([Newtype(list), Tuple(1, list), Struct { field: list }, Spaced(list), Reserved(list)]);
    assert_prints_as_its_tree(([list], Bytes(&[7; 20_000])));
    assert_prints_as_its_tree((0..5_000).map(|number| ((number, number), number)).collect::<BTreeMap<_, _>>());
    assert_prints_as_its_tree((0..5_000).map(|number| (Some(number), ())).collect::<BTreeMap<_, _>>());
}

#[test]
fn the_lines_that_are_drained_from_a_printer_make_up_its_text() {
    let value = vec![numbers(); 10];
    let writer = write(&value, Purpose::Text);
    let (mut printer, mut drained) = (Printer::new(Json), String::new());
    let mut drain =
        |printer: &mut Printer| _ = printer.drain_lines(|lines| std::fmt::Write::write_str(&mut drained, lines));
    BinaryReader::new(&writer.bytes, writer.shapes()).print(&mut printer, &spell_entity, &mut drain).unwrap();
    assert!(printer.text.len() < drained.len() && drained + &printer.text == print(&value, Json));
}
