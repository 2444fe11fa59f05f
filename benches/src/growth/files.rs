//! Loading templates, and copying and saving worlds.

use std::fmt::Write;

use ecs_core::prelude::*;

use super::each;
use crate::heap::peak_of;
use crate::rows::saves::{our_load, our_save, our_world};

/// Another workload has a `Place` too.
const PLACE: &str = "ecs_benches::rows::saves::Place";

/// Chains of ten, in which each heir comes before its parent and changes one field.
fn template_text(count: usize) -> String {
    let mut text = String::from("{\n");
    for index in 0..count {
        _ = match index % 10 {
            9 => writeln!(
                text,
                r#""t{index}": {{"components": {{"{PLACE}": {{"x": 1, "y": 2, "z": 3}}, "Life": {{"now": 1, "most": 9}}}}}},"#
            ),
            _ => writeln!(
                text,
                r#""t{index}": {{"parent": "t{}", "components": {{"{PLACE}": {{"y": {index}}}}}}},"#,
                index + 1
            ),
        };
    }
    text + "}"
}

fn parse(text: &str, count: usize) -> Templates {
    let set = Templates::parse(text, Format::Json).unwrap();
    assert_eq!(set.len(), count);
    set
}

pub fn template_time(count: usize) -> f64 {
    let (text, mut kept) = (template_text(count), None);
    each(count, || kept = Some(parse(&text, count)))
}

pub fn template_memory(count: usize) -> f64 {
    let text = template_text(count);
    peak_of(|| drop(parse(&text, count))) as f64 / count as f64
}

pub fn rolling_back(count: usize) -> f64 {
    let (mut world, mut snapshot) = (our_world(count), Snapshot::new());
    let mut roll_back = || world.snapshot_into(&mut snapshot).and_then(|()| world.restore(&snapshot)).unwrap();
    (0..2).for_each(|_| roll_back());
    each(count, roll_back)
}

pub fn saving(count: usize) -> f64 {
    let (world, mut bytes) = (our_world(count), Vec::new());
    each(count, || {
        our_save(&world, &mut bytes);
        assert_eq!(our_load(&bytes).len(), count);
    })
}
