//! Templates from JSON and RON.

mod arguments;
mod exact;
mod folders;
mod inheriting;
mod meta;
mod mistakes;
mod spelling;

use std::collections::BTreeMap;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

/// Defines components that files can use. Their names are not in any other test.
macro_rules! in_files {
    ($($item:item)*) => {$(
        #[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}
use in_files;

in_files! {
    struct Site { x: f32, y: f32 }
    #[component(alias = "Stamina")]
    struct Vitality(u32);
    struct Earthling;
    #[excludes(Earthling)]
    struct Martian;
    #[required(Site, Vitality = Vitality(1))]
    struct Walker;
    struct Title(String);
    struct Wields(#[entity_link] Option<Entity>);
    struct CarriedBy(#[entity_link] Entity);
    enum Mood { Idle, Fleeing(f32), Hunting { range: f32, patience: u8 }, Between(u8, u8) }

    #[derive(Default)]
    struct Kit {
        size: Extent,
        spare: Option<Extent>,
        tags: Vec<String>,
        prices: BTreeMap<u32, f64>,
        #[serde(rename = "type", alias = "kind")]
        sort: u8,
    }
    #[derive(Default)]
    struct Extent { width: u32, height: u32 }

    struct Flat { level: u8, #[serde(flatten)] rest: Inner }
    struct Inner { reach: f32, size: Extent, #[serde(default)] bonus: i64 }
    #[serde(tag = "type", rename_all = "snake_case")]
    enum Damage { Fire { heat: u8, spread: Option<u8> }, Frost { heat: u8 } }
    #[serde(tag = "t", content = "c")]
    enum Order { Go { speed: u8, stealthy: Option<bool> }, Hold { speed: u8 }, Stop }
}

#[track_caller]
fn json(text: &str) -> Templates {
    Templates::parse(text, Format::Json).unwrap()
}

#[track_caller]
fn value<T: Component + Clone>(set: &Templates, name: &str) -> T {
    let mut world = World::new();
    let entity = set.spawn(name, &mut world).unwrap();
    world.get::<T>(entity).unwrap().clone()
}

/// What every template spawns, as text.
fn spawned(set: &Templates) -> String {
    let mut world = World::new();
    let mut names: Vec<_> = set.names().filter(|name| !set.get(name).unwrap().is_abstract()).collect();
    names.sort_unstable();
    names.iter().for_each(|name| _ = set.spawn(name, &mut world).unwrap());
    world.query::<Entity>().iter().map(|entity| world.inspect(entity).unwrap().to_string() + "\n").collect()
}

fn sample(name: &str) -> std::path::PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/files/templates", name].iter().collect()
}
