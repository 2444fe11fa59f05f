//! Types with each kind of link, rule and serde attribute, and what the targets do with them.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CString;
use std::ops::Range;
use std::path::Path;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

macro_rules! components {
    ($($item:item)*) => {$(#[derive(Component, Clone, Serialize, Deserialize)] $item)*};
}

components! {
    #[derive(Default)]
    pub struct Site { x: f32, y: f64 }

    #[derive(Default)]
    #[component(tracked, alias = "Hp")]
    pub struct Life(pub u32);

    #[required(Site, Life = default)]
    #[excludes(Wreck)]
    pub struct Car;

    #[required(Cache = default)]
    pub struct Wreck {}

    #[derive(Default)]
    #[component(transient)]
    pub struct Cache(u8);

    #[derive(PartialEq, Eq, Hash)]
    #[component(unique)]
    pub struct Name(String);

    #[derive(PartialEq, Eq, Hash)]
    #[component(index)]
    pub enum Team { Red, Blue(u8), Green { shade: char }, Mixed(i8, i128) }

    #[derive(Default)]
    pub struct Turret {
        #[entity_link] target: Option<Entity>,
        #[entity_link] seen: Vec<Entity>,
        #[entity_link] feared: BTreeSet<Entity>,
        #[entity_link] threat: BTreeMap<Entity, u8>,
        #[entity_link] slots: [Option<Entity>; 2],
        #[entity_link(policy = check_source)] last: Option<Entity>,
        #[entity_link(skip)] maker: Option<Entity>,
    }

    pub struct Route { #[entity_link] stops: Vec<(Entity, u8)>, #[entity_link] by_name: BTreeMap<String, Entity> }

    pub struct Mount(#[entity_link(on_dead = despawn)] Entity);

    pub struct Spouse(#[entity_link(exclusive)] Entity);

    pub struct Boss(#[entity_link(acyclic)] Option<Entity>);

    #[serde(tag = "type")]
    pub enum Order {
        Wait,
        Chase { #[entity_link] whom: Entity },
        Guard { #[entity_link] whom: Option<Entity>, range: f32 },
        Trade { prices: BTreeMap<u32, u8> },
    }

    pub struct Stock(BTreeMap<String, u8>);

    #[serde(tag = "t", content = "c")]
    pub enum Mood { Calm, Angry(u8), Lost { since: u64 } }

    #[serde(untagged)]
    pub enum Loot { Coins(u64), Item(String), Bag(Vec<Loot>) }

    #[serde(untagged)]
    pub enum Goal {
        Place(String),
        Letter(char),
        Unit(#[entity_link(skip)] Entity),
        Steps(Vec<Goal>),
        Table(BTreeMap<String, Goal>),
        Grid(BTreeMap<(i8, bool), Goal>),
        Maybe(Option<bool>),
    }

    #[serde(rename_all = "kebab-case")]
    pub struct Odd { hit_range: Range<u8>, single: Option<[Life; 1]>, bytes: CString, wreck: Wreck }

    pub struct Flat { level: u8, #[serde(flatten)] site: Site, #[serde(flatten)] rest: BTreeMap<String, i64> }

    #[derive(Default)]
    #[serde(default)]
    pub struct Tree {
        #[serde(alias = "v")] value: Option<Option<i16>>,
        #[serde(skip_serializing_if = "Vec::is_empty")] branches: Vec<Tree>,
        next: Option<Box<Tree>>,
        by_cell: BTreeMap<(i8, bool), ()>,
        by_name: BTreeMap<String, Tree>,
    }
}

/// Puts first inputs in the folder that `cargo fuzz` reads for `target`.
pub fn sow(target: &str, seeds: impl IntoIterator<Item = Vec<u8>>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    std::fs::create_dir_all(&corpus).unwrap();
    for (number, seed) in seeds.into_iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}
