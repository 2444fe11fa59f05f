//! Structs are merged from their layers, which are nearest first. Everything else is replaced.

use std::collections::BTreeMap;

use ecs_format::Format::{Json, Ron};
use ecs_format::{Place, merged_keys};
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Holder<T> {
    value: T,
}

#[test]
fn a_field_comes_from_the_nearest_layer_that_has_it() {
    assert_eq!(read::<Point>(&["{x: 1}", "{x: 2, y: 3}", "{y: 4}"], Json), Point { x: 1, y: 3 });
}

#[test]
fn a_nested_struct_is_merged() {
    let holder: Holder<Point> = read(&["{value: {x: 1}}", "{value: {x: 2, y: 3}}"], Json);
    assert_eq!(holder.value, Point { x: 1, y: 3 });
}

#[test]
fn a_struct_is_merged_through_some() {
    assert_eq!(read::<Option<Point>>(&["Some((x: 1))", "(x: 2, y: 3)"], Ron), Some(Point { x: 1, y: 3 }));
}

#[test]
fn a_none_hides_the_layers_below_it() {
    let (_, faults) = try_read::<Option<Point>>(&["{x: 1}", "null", "{x: 2, y: 3}"], Json);
    assert_eq!(faults[0].message, "the field `y` is missing");
}

#[test]
fn a_flattened_struct_is_merged() {
    let value: Flattened = read(&["{x: 1}", "{id: 2, x: 3, y: 4}"], Json);
    assert_eq!(value, Flattened { id: 2, point: Point { x: 1, y: 4 } });
}

#[test]
fn a_list_is_replaced() {
    assert_eq!(read::<Vec<u8>>(&["[1]", "[2, 3]"], Json), [1]);
}

#[test]
fn a_map_is_replaced() {
    assert_eq!(read::<BTreeMap<u8, u8>>(&["{1: 2}", "{3: 4}"], Json), BTreeMap::from([(1, 2)]));
}

#[test]
fn a_variant_inherits_no_fields() {
    let (_, faults) = try_read::<Order>(&["Attack(target: 1)", "Attack(target: 2, power: 3)"], Ron);
    assert_eq!(faults[0].message, "the field `power` is missing");
}

#[test]
fn an_alias_overrides_the_field_below_it() {
    #[derive(Serialize, Deserialize)]
    struct Aliased {
        #[serde(alias = "hp")]
        health: u8,
    }
    assert_eq!(read::<Aliased>(&["{hp: 1}", "{health: 2}"], Json).health, 1);
}

#[test]
fn under_flatten_quoted_keys_and_whole_floats_do_for_integers() {
    #[derive(Serialize, Deserialize)]
    struct Outer {
        #[serde(flatten)]
        inner: Holder<BTreeMap<u8, u8>>,
    }
    assert_eq!(read::<Outer>(&[r#"{value: {"1": 2.0}}"#], Json).inner.value, BTreeMap::from([(1, 2)]));
}

#[test]
fn merged_keys_leave_out_what_is_replaced() {
    let trees = parse_all(&["{value: [{x: 1, y: 2}]}", "{value: [{x: 3, y: 4}]}"], Json);
    let keys = merged_keys(type_of::<Holder<Vec<Point>>>(), &[&trees[0], &trees[1]]).unwrap();
    let mut keys: Vec<_> = keys.into_iter().map(|Place { file, offset }| (file, offset)).collect();
    keys.sort_unstable();
    assert_eq!(keys, [(0, 1), (0, 10), (0, 16), (1, 1)]);
}
