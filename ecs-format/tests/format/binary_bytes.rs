//! The exact bytes of the binary encoding. Saves hold them, so they never change.

use std::collections::BTreeMap;

use ecs_format::Purpose;
use serde::Serialize;

use crate::support::*;

fn bytes(value: impl Serialize) -> Vec<u8> {
    write(&value, Purpose::Binary).bytes
}

#[test]
fn unit_and_booleans_are_tags_1_to_3() {
    assert_eq!([bytes(()), bytes(false), bytes(true)], [[1], [2], [3]]);
}

#[test]
fn unsigned_integers_are_tags_4_to_8_and_little_endian() {
    assert_eq!(bytes(1_u8), [4, 1]);
    assert_eq!(bytes(1_u16), [5, 1, 0]);
    assert_eq!(bytes(1_u32), [6, 1, 0, 0, 0]);
    assert_eq!(bytes(1_u64), [7, 1, 0, 0, 0, 0, 0, 0, 0]);
    assert_eq!(bytes(1_u128), [&[8, 1][..], &[0; 15]].concat());
}

#[test]
fn signed_integers_are_tags_9_to_13_and_little_endian() {
    assert_eq!(bytes(-2_i8), [9, 254]);
    assert_eq!(bytes(-2_i16), [10, 254, 255]);
    assert_eq!(bytes(-2_i32), [11, 254, 255, 255, 255]);
    assert_eq!(bytes(-2_i64), [&[12, 254][..], &[255; 7]].concat());
    assert_eq!(bytes(-2_i128), [&[13, 254][..], &[255; 15]].concat());
}

#[test]
fn floats_are_tags_14_and_15_and_their_bits() {
    assert_eq!(bytes(1.0_f32), [14, 0, 0, 0x80, 0x3f]);
    assert_eq!(bytes(1.0_f64), [15, 0, 0, 0, 0, 0, 0, 0xf0, 0x3f]);
}

#[test]
fn characters_strings_and_bytes_are_tags_16_to_18_and_a_length() {
    assert_eq!(bytes('é'), [16, 2, 0, 0, 0, 0xc3, 0xa9]);
    assert_eq!(bytes("a"), [17, 1, 0, 0, 0, b'a']);
    assert_eq!(bytes(Bytes(&[9])), [18, 1, 0, 0, 0, 9]);
}

#[test]
fn options_are_tags_19_and_20() {
    assert_eq!(bytes(None::<bool>), [19]);
    assert_eq!(bytes(Some(true)), [20, 3]);
}

#[test]
fn lists_tuples_and_maps_are_tags_21_to_23_and_end_with_0() {
    assert_eq!(bytes(vec![true]), [21, 3, 0]);
    assert_eq!(bytes((true, false)), [22, 3, 2, 0]);
    assert_eq!(bytes(BTreeMap::from([(true, ())])), [23, 3, 1, 0]);
}

#[test]
fn a_struct_is_tag_24_and_a_shape() {
    assert_eq!(bytes(Point { x: 7, y: 8 }), [24, 2, 0, 0, 4, 7, 4, 8]);
}

#[test]
fn variants_are_tags_25_and_26_and_a_shape() {
    assert_eq!(bytes(Order::Idle), [25, 1, 0, 0]);
    assert_eq!(bytes(Order::Wait(7)), [26, 1, 0, 0, 4, 7]);
}

#[test]
fn an_entity_is_tag_27_and_its_bits() {
    assert_eq!(bytes(Entity(7)), [27, 7, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn a_newtype_is_written_as_what_it_wraps() {
    assert_eq!(bytes(Health(7)), [4, 7]);
}

#[test]
fn each_shape_is_listed_once_and_extends_an_earlier_one() {
    let writer = write(&(Point::default(), Order::Idle, Point::default()), Purpose::Binary);
    assert_eq!(writer.shapes(), [(0, "x"), (1, "y"), (0, "Idle")]);
}

#[test]
fn all_nans_are_alike_in_a_checksum() {
    assert_eq!(write(&f32::from_bits(0xffc0_1234), Purpose::Sum).bytes, write(&f32::NAN, Purpose::Sum).bytes);
}

#[test]
fn a_checksum_does_not_depend_on_what_was_written_before() {
    let mut used = write(&Order::Idle, Purpose::Sum);
    used.bytes.clear();
    Point::default().serialize(&mut used).unwrap();
    assert_eq!(used.bytes, write(&Point::default(), Purpose::Sum).bytes);
}

#[test]
fn a_checksum_tells_variants_apart() {
    assert_ne!(write(&Ok::<(), ()>(()), Purpose::Sum).bytes, write(&Err::<(), ()>(()), Purpose::Sum).bytes);
}
