//! Bytes that are cut short, damaged, nested too deep or of another type give a fault.

use ecs_format::{BinaryReader, BinaryWriter, Purpose};
use serde::{Deserialize, Serialize};

use crate::support::*;

const DAMAGED: &str = "the bytes here are not a value";
const TOO_DEEP: &str = "it is nested more than 100 deep";

/// Checks that `is_refused` holds for the sample's bytes, cut at each length.
fn assert_refuses_every_prefix(is_refused: impl Fn(&mut BinaryReader<'_>) -> bool) {
    let writer = write(&sample(), Purpose::Binary);
    for length in 0..writer.bytes.len() {
        assert!(is_refused(&mut BinaryReader::new(&writer.bytes[..length], writer.shapes())), "{length} bytes");
    }
}

/// The bytes of `depth` lists within each other.
fn nested_lists(depth: usize) -> Vec<u8> {
    [vec![21; depth], vec![0; depth]].concat()
}

#[test]
fn truncated_bytes_are_not_deserialised() {
    assert_refuses_every_prefix(|reader| Sample::deserialize(reader).is_err());
}

#[test]
fn truncated_bytes_are_not_skipped() {
    assert_refuses_every_prefix(|reader| reader.skip().is_err());
}

#[test]
fn truncated_bytes_give_no_tree() {
    assert_refuses_every_prefix(|reader| reader.node(&spell_entity).is_err());
}

#[test]
fn an_unknown_tag_is_refused() {
    assert_fault(u8::deserialize(&mut BinaryReader::new(&[200, 0], &[])), DAMAGED);
}

#[test]
fn a_length_beyond_the_input_is_refused() {
    assert_fault(String::deserialize(&mut BinaryReader::new(&[17, 255, 255, 255, 255, b'a'], &[])), DAMAGED);
}

#[test]
fn a_string_that_is_not_utf8_is_refused() {
    assert_fault(String::deserialize(&mut BinaryReader::new(&[17, 1, 0, 0, 0, 255], &[])), DAMAGED);
}

#[test]
fn a_shape_that_is_not_in_the_table_is_refused() {
    assert_fault(Order::deserialize(&mut BinaryReader::new(&[25, 2, 0, 0], &[(0, "Idle")])), DAMAGED);
}

#[test]
fn a_shape_that_extends_itself_is_refused() {
    assert_fault(BinaryReader::new(&[24, 1, 0, 0, 1], &[(1, "x")]).skip(), DAMAGED);
}

#[test]
fn a_number_of_another_type_is_refused() {
    assert_fault(through_binary::<u16>(&1_u8), "expected u16, found a u8");
}

#[test]
fn a_tuple_with_too_many_items_is_refused() {
    assert_fault(through_binary::<(u8, u8)>(&[1_u8, 2, 3]), "it has more parts than its type takes");
}

#[test]
fn a_fault_names_the_field_that_it_is_in() {
    #[derive(Serialize)]
    struct Changed {
        x: u8,
        y: bool,
    }
    assert_fault(through_binary::<Point>(&Changed { x: 1, y: true }), "field `y`: expected u8, found a bool");
}

#[test]
fn a_value_at_the_depth_limit_round_trips() {
    assert_eq!(through_binary::<Nested>(&nested(100)).unwrap(), nested(100));
}

#[test]
fn a_value_beyond_the_depth_limit_is_not_written() {
    assert_fault(nested(101).serialize(&mut BinaryWriter::new(Purpose::Binary)), TOO_DEEP);
}

#[test]
fn bytes_beyond_the_depth_limit_are_not_deserialised() {
    assert_fault(Nested::deserialize(&mut BinaryReader::new(&nested_lists(101), &[])), TOO_DEEP);
}

#[test]
fn bytes_beyond_the_depth_limit_are_not_skipped() {
    assert_fault(BinaryReader::new(&nested_lists(101), &[]).skip(), TOO_DEEP);
}

#[test]
fn bytes_beyond_the_depth_limit_give_no_tree() {
    assert_fault(BinaryReader::new(&nested_lists(101), &[]).node(&spell_entity), TOO_DEEP);
}
