//! What is written in the binary encoding is read back the same, and can be skipped.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use ecs_format::{BinaryReader, Purpose};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[track_caller]
fn assert_round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    let writer = write(&value, Purpose::Binary);
    let mut reader = BinaryReader::new(&writer.bytes, writer.shapes());
    assert_eq!(T::deserialize(&mut reader).unwrap(), value);
    assert_eq!(reader.left(), 0);
}

#[test]
fn integers_keep_their_extremes() {
    assert_round_trip((u8::MAX, u16::MAX, u32::MAX, u64::MAX, u128::MAX));
    assert_round_trip((i8::MIN, i16::MIN, i32::MIN, i64::MIN, i128::MIN));
}

#[test]
fn floats_keep_every_bit() {
    let (narrow_bits, wide_bits) = (0x7fc0_1234, (-0.0_f64).to_bits());
    let (narrow, wide): (f32, f64) = through_binary(&(f32::from_bits(narrow_bits), f64::from_bits(wide_bits))).unwrap();
    assert_eq!((narrow.to_bits(), wide.to_bits()), (narrow_bits, wide_bits));
}

#[test]
fn units_and_booleans_round_trip() {
    assert_round_trip(((), true, false));
}

#[test]
fn characters_and_strings_round_trip() {
    assert_round_trip(('🦀', String::new(), "a\0é".to_owned()));
}

#[test]
fn bytes_are_borrowed_from_the_input() {
    let writer = write(&Bytes(&[0, 255]), Purpose::Binary);
    let bytes = <&[u8]>::deserialize(&mut BinaryReader::new(&writer.bytes, writer.shapes())).unwrap();
    assert_eq!(bytes, [0, 255]);
}

#[test]
fn nested_options_stay_distinct() {
    assert_round_trip([None, Some(None), Some(Some(()))]);
}

#[test]
fn lists_and_maps_round_trip() {
    assert_round_trip(vec![vec![], vec![1_u8, 2]]);
    assert_round_trip(BTreeMap::from([((1_u8, 2_u8), 'a'), ((3, 4), 'b')]));
}

#[test]
fn every_kind_of_struct_round_trips() {
    assert_round_trip((Marker, Health(1), Pair(2, true), Point { x: 3, y: 4 }));
}

#[test]
fn every_kind_of_variant_round_trips() {
    assert_round_trip([Order::Idle, Order::Wait(1), Order::Move(2, 3), Order::Attack { target: 4, power: 5 }]);
}

#[test]
fn a_flattened_struct_round_trips() {
    assert_round_trip(Flattened { id: 1, point: Point { x: 2, y: 3 } });
}

#[test]
fn tagged_and_untagged_enums_round_trip() {
    assert_round_trip(InternallyTagged::Circle { radius: 1 });
    assert_round_trip(AdjacentlyTagged::At(Point { x: 1, y: 2 }));
    assert_round_trip([Untagged::Number(1), Untagged::Text("a".to_owned())]);
}

#[test]
fn an_entity_round_trips() {
    assert_round_trip(Entity(u64::MAX));
}

#[test]
fn values_of_one_type_may_skip_different_fields() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Sparse {
        #[serde(skip_serializing_if = "Option::is_none")]
        a: Option<u8>,
        b: u8,
    }
    assert_round_trip([Sparse { a: Some(1), b: 2 }, Sparse { a: None, b: 3 }, Sparse { a: Some(4), b: 5 }]);
}

#[test]
fn fields_are_matched_by_name() {
    #[derive(Serialize)]
    struct Reordered {
        y: u8,
        x: u8,
    }
    assert_eq!(through_binary::<Point>(&Reordered { y: 2, x: 1 }).unwrap(), Point { x: 1, y: 2 });
}

#[test]
fn a_field_that_the_type_lacks_is_listed_as_ignored() {
    #[derive(Serialize)]
    struct Larger {
        x: u8,
        extra: Sample,
        y: u8,
    }
    let writer = write(&Larger { x: 1, extra: sample(), y: 2 }, Purpose::Binary);
    let mut reader = BinaryReader::new(&writer.bytes, writer.shapes());
    assert_eq!(Point::deserialize(&mut reader).unwrap(), Point { x: 1, y: 2 });
    assert_eq!(reader.ignored, BTreeSet::from(["extra"]));
}

#[test]
fn skip_stops_at_the_next_value() {
    let mut writer = write(&(sample(), Entity(1), Bytes(&[1]), 1_u128, 1_i128), Purpose::Binary);
    7_u8.serialize(&mut writer).unwrap();
    let mut reader = BinaryReader::new(&writer.bytes, writer.shapes());
    reader.skip().unwrap();
    assert_eq!(u8::deserialize(&mut reader).unwrap(), 7);
}
