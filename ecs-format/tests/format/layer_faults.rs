//! Reading a type from trees reports each mistake once, with its field and its place.

use ecs_format::Format::Json;
use ecs_format::{Cause, Format, Place, read_written};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::support::*;

/// Each fault of reading a RON text as a `T`, as `offset: message`.
fn faults<T: Serialize + DeserializeOwned>(text: &str) -> Vec<String> {
    let (_, faults) = try_read::<T>(&[text], Format::Ron);
    faults.iter().map(|fault| format!("{}: {fault}", fault.place.unwrap().offset)).collect()
}

/// Writes a field that it does not read.
#[derive(Serialize, Deserialize)]
struct Cached {
    value: u8,
    #[serde(skip_deserializing)]
    cache: u8,
}

/// The messages of `read_written` for a JSON text.
fn written_faults(text: &str) -> Vec<String> {
    let faults = read_written(type_of::<Cached>(), &parse_all(&[text], Json)[0], &[], &mut Vec::new());
    faults.iter().map(|fault| fault.message.clone()).collect()
}

#[test]
fn a_number_out_of_range_is_told_the_range() {
    assert_eq!(
        faults::<Point>("(x: 1, y: 300)"),
        ["10: field `y`: expected a whole number from 0 to 255, found `300`"]
    );
}

#[test]
fn a_number_in_quotes_is_told_to_remove_them() {
    assert_eq!(faults::<f32>("\"1\""), ["0: expected a number, found the text \"1\"; remove the quotes"]);
}

#[test]
fn several_faults_are_reported_at_once() {
    assert_eq!(
        faults::<Point>("(x: true, colour: 1)"),
        [
            "10: field `colour`: unknown field `colour`; there are `x`, `y`",
            "4: field `x`: expected a whole number from 0 to 255, found `true`",
            "0: field `y`: the field `y` is missing",
        ]
    );
}

#[test]
fn a_misspelled_field_is_not_also_missing() {
    assert_eq!(
        faults::<Order>("Attack(target: 1, powre: 2)"),
        ["18: field `Attack.powre`: unknown field `powre`; did you mean `power`?"]
    );
}

#[test]
fn a_misspelled_variant_gets_a_suggestion() {
    assert_eq!(faults::<Order>("Idel"), ["0: unknown variant `Idel`; did you mean `Idle`?"]);
}

#[test]
fn a_missing_field_has_that_cause() {
    let (_, faults) = try_read::<Point>(&["{x: 1}"], Json);
    assert_eq!(faults[0].cause, Cause::Missing("y"));
}

#[test]
fn the_path_of_a_fault_has_the_indexes_of_lists() {
    let (_, faults) = try_read::<Vec<Point>>(&["[{x: 1, y: 2}, {x: 3, y: []}]"], Json);
    assert_eq!(faults[0].field().as_deref(), Some("1.y"));
}

#[test]
fn a_fault_is_placed_in_the_layer_that_has_it() {
    let (_, faults) = try_read::<Point>(&["{x: 1}", "{y: true}"], Json);
    assert_eq!(faults[0].place, Some(Place { file: 1, offset: 4 }));
}

#[test]
fn a_wrong_value_under_flatten_is_placed() {
    assert_eq!(
        faults::<Flattened>("(id: 1, x: 300, y: 2)"),
        ["11: field `x`: expected a whole number from 0 to 255, found `300`"]
    );
}

#[test]
fn an_unknown_field_under_flatten_is_reported() {
    assert_eq!(
        faults::<Flattened>("(id: 1, x: 2, y: 3, z: (a: 4))"),
        ["20: field `z`: unknown field `z`; there are `id`, `x`, `y`"]
    );
}

#[test]
fn a_struct_that_gives_its_name_under_flatten_is_told_to_leave_it_out() {
    #[derive(Serialize, Deserialize)]
    struct Inner {
        at: Point,
    }
    #[derive(Serialize, Deserialize)]
    struct Outer {
        #[serde(flatten)]
        inner: Inner,
    }
    assert_eq!(
        faults::<Outer>("(at: Point(x: 1, y: 2))"),
        ["0: field `x`: the field `x` is missing (if `Point` is a struct, leave out its name)"]
    );
}

#[test]
fn a_named_struct_under_flatten_is_not_replaced_by_its_defaults() {
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default)]
    struct Size {
        width: u8,
    }
    #[derive(Serialize, Deserialize)]
    struct Inner {
        size: Size,
    }
    #[derive(Serialize, Deserialize)]
    struct Outer {
        #[serde(flatten)]
        inner: Inner,
    }
    assert_eq!(faults::<Outer>("(size: Size(width: 1))"), ["7: a struct cannot give its name here; leave out `Size`"]);
}

#[test]
fn a_repeated_key_in_a_list_of_pairs_is_reported() {
    assert_eq!(
        faults::<std::collections::BTreeMap<u8, u8>>("[[1, 2], [1, 3]]"),
        ["10: `1` is given twice; remove one"]
    );
}

#[test]
fn the_search_ends_at_the_fault_after_the_hundredth() {
    assert_eq!(faults::<Vec<u8>>(&format!("[{}]", "true,".repeat(200))).len(), 101);
}

#[test]
fn a_tree_beyond_the_depth_limit_is_refused() {
    let (_, faults) = try_read::<Nested>(&[&("[".repeat(101) + &"]".repeat(101))], Json);
    assert_eq!(faults[0].message, "it is nested more than 100 deep");
}

#[test]
fn read_written_accepts_a_field_that_the_type_only_writes() {
    assert_eq!(written_faults("{value: 1, cache: 2}"), [""; 0]);
}

#[test]
fn read_written_refuses_a_field_that_the_type_does_not_write() {
    assert_eq!(written_faults("{value: 1, other: 2}"), ["unknown field `other`; there is only `value`"]);
}
