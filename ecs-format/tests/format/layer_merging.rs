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
    let keys = merged_keys(type_of::<Holder<Vec<Point>>>(), &[&trees[0], &trees[1]], &[]).unwrap();
    let mut keys: Vec<_> = keys.into_iter().map(|Place { file, offset }| (file, offset)).collect();
    keys.sort_unstable();
    assert_eq!(keys, [(0, 1), (0, 10), (0, 16), (1, 1)]);
}

#[test]
fn what_a_derived_visitor_says_that_it_expects_decides_nothing() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(expecting = "some stats")]
    struct Stats {
        internal: Internal,
        adjacent: Adjacent,
        strict: Strict,
        #[serde(flatten)]
        point: Point,
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "t", expecting = "a shape")]
    enum Internal {
        Any { a: Option<u8>, b: Option<u8> },
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "t", content = "c", expecting = "an order")]
    enum Adjacent {
        Go(u8),
        Stop,
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "t", content = "c", deny_unknown_fields, expecting = "an order")]
    enum Strict {
        Go(u8),
        Stop,
    }
    let base = "{value: (internal: (t: Any, a: 1), adjacent: (t: Go, c: 1), strict: (t: Go, c: 1), x: 1, y: 2)}";
    let heir = "{value: Stats(internal: Internal(t: Any, b: 2), adjacent: (t: Stop), strict: (t: Stop), y: 3)}";
    let (internal, point) = (Internal::Any { a: None, b: Some(2) }, Point { x: 1, y: 3 });
    let expected = Stats { internal, adjacent: Adjacent::Stop, strict: Strict::Stop, point };
    assert_eq!(read::<Holder<Stats>>(&["{value: {}}", heir, base], Ron).value, expected);
}

#[test]
fn a_struct_merges_though_it_expects_what_a_tagged_enum_does() {
    #[derive(Serialize, Deserialize)]
    #[serde(expecting = "adjacently tagged cells")]
    struct Cells {
        x: u8,
        y: u8,
    }
    assert_eq!(read::<Cells>(&["{x: 1}", "{x: 2, y: 3}"], Json).y, 3);
}

#[test]
fn an_empty_map_replaces_the_one_below_it() {
    assert!(read::<Holder<BTreeMap<u8, u8>>>(&["{value: {}}", "{value: {3: 4}}"], Json).value.is_empty());
}
