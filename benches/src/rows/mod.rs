//! The workloads. `docs/performance.md` describes each.

mod access;
mod add_remove;
mod cascade;
mod daily;
mod explorer;
pub mod features;
mod filter;
mod fragmented;
mod game;
pub mod iterate;
mod links;
mod netplay;
mod one_thread;
mod prefab;
mod resources;
pub mod saves;
mod shapes;
mod spawn;
mod threads;
mod tiny_systems;
mod toggle;

use std::time::Duration;

use bevy_ecs::schedule::{MultiThreadedExecutor, SingleThreadedExecutor};
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};

use crate::race::{Entrant, Row};
use crate::target::Rivals::{self, *};
use crate::target::Target;

pub const FRAME: Duration = Duration::from_micros(15_625);
const THREADS: usize = 2;

type Entrants = fn() -> Vec<Entrant>;

const fn each(name: &'static str, entities: usize, steps: usize, entrants: Entrants) -> Row {
    Row { name, unit: "ns an entity", per: entities as f64, steps, target: None, entrants }
}

const fn frames(name: &'static str, steps: usize, entrants: Entrants) -> Row {
    Row { unit: "µs a frame", ..each(name, 1_000, steps, entrants) }
}

const fn shape(name: &'static str, entrants: Entrants) -> Row {
    each(name, shapes::ENTITIES, 300, entrants)
}

impl Row {
    const fn aim(self, ratio: f64, rivals: Rivals) -> Self {
        Self { target: Some(Target::Times(ratio, rivals)), ..self }
    }
}

/// Every timed row, in the order of the table.
pub fn all() -> impl Iterator<Item = &'static Row> {
    BASICS.iter().chain(daily::ROWS).chain(features::ROWS.as_flattened()).chain(explorer::ROWS)
}

static BASICS: &[Row] = &[
    each("iter_10k", 10_000, 300, || iterate::integrating(10_000)).aim(4.0, Peers),
    each("iter_behaviour", 10_000, 300, || iterate::behaving(10_000)),
    each("iter_1m", 1_000_000, 8, || iterate::integrating(1_000_000)).aim(1.3, Peers),
    each("iter_math", 10_000, 100, || iterate::bouncing(10_000)).aim(1.35, Peers),
    each("iter_frag", fragmented::ENTITIES, 5_000, fragmented::entrants).aim(1.0, TablePeers),
    each("spawn_batch", spawn::ENTITIES, 10, spawn::batch).aim(1.0, Peers),
    each("spawn_one", spawn::ENTITIES, 10, spawn::singly).aim(1.5, Peers),
    each("random_get", access::ENTITIES, 10, access::through_views).aim(1.0, Peers),
    each("random_get_world", access::ENTITIES, 10, access::through_worlds).aim(0.5, Views),
    each("add_remove", add_remove::ENTITIES, 5, add_remove::entrants).aim(1.5, TablePeers),
    each("toggle", toggle::ENTITIES, 5, toggle::entrants).aim(1.5, Peers),
    each("churn", spawn::ENTITIES, 10, spawn::churn).aim(1.1, Peers),
    each("heavy_par", threads::ENTITIES, 10, threads::one_loop).aim(0.95, Peers),
    frames("two_systems", 5, threads::two_systems).aim(1.6, OneThread),
    frames("schedule_100", 200, tiny_systems::entrants).aim(2.0, Peers),
    Row { unit: "ns a death", ..each("link_death", links::DEATHS, 1, links::entrants) }.aim(6.0, Peers),
    each("cascade", cascade::TREE, 1, cascade::entrants).aim(1.0, Peers),
    frames("filter_1pct", 100, filter::entrants).aim(2.5, Scans),
    each("prefab", prefab::COPIES, 10, prefab::entrants).aim(1.0, Peers),
    each("prefab_file", prefab::COPIES, 10, prefab::from_file).aim(0.95, InCode),
    each("snapshot", saves::ENTITIES, 10, saves::snapshot).aim(0.5, Copying),
    each("restore", saves::ENTITIES, 10, saves::restore).aim(0.5, Copying),
    each("save", saves::ENTITIES, 3, saves::save).aim(0.7, SameEncoding),
    each("load", saves::ENTITIES, 3, saves::load).aim(0.75, SameEncoding),
    frames("rollback_8", 5, netplay::entrants).aim(1.0 / 30.0, Copying),
    frames("game", 10, game::entrants).aim(3.0, Bevy),
    shape("shape_glam", shapes::glam_vectors).aim(4.0, Hecs),
    shape("shape_named", shapes::named_fields).aim(4.0, Hecs),
    shape("shape_filter", shapes::filtered).aim(4.0, Hecs),
    shape("shape_other_crate", shapes::other_crate).aim(4.0, Hecs),
    shape("shape_for_each", shapes::for_each).aim(4.0, Hecs),
    shape("shape_for_loop", shapes::for_loop).aim(1.0, Hecs),
    shape("shape_option", shapes::optional).aim(1.0, Hecs),
];

/// A world of ours, with a schedule of the systems `S`.
fn scheduled<S: ecs_core::Systems>(mut world: ecs_core::World) -> (ecs_core::World, ecs_core::Schedule) {
    let schedule = ecs_core::Schedule::builder().with::<S>().build(&mut world).unwrap();
    (world, schedule)
}

fn run_frame((world, schedule): &mut (ecs_core::World, ecs_core::Schedule)) {
    schedule.run(world, FRAME).unwrap();
}

/// A world of any library, after `fill`.
fn filled<W: Default, Unused>(fill: impl FnOnce(&mut W) -> Unused) -> W {
    let mut world = W::default();
    fill(&mut world);
    world
}

/// A world of any library, and the ids that `spawn` gives.
fn populated<W, Id>(mut world: W, spawn: impl FnOnce(&mut W) -> Vec<Id>) -> (W, Vec<Id>) {
    let ids = spawn(&mut world);
    (world, ids)
}

/// The step of time, which a peer must not know at compile time, since we do not.
fn dt() -> f32 {
    std::hint::black_box(FRAME.as_secs_f32())
}

fn start_bevy_threads() {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(THREADS).build());
}

/// An empty schedule for each of bevy's executors.
fn bevy_schedules() -> [(&'static str, bevy_ecs::schedule::Schedule); 2] {
    start_bevy_threads();
    let [mut single, mut multi] = [(); 2].map(|()| bevy_ecs::schedule::Schedule::default());
    single.set_executor(SingleThreadedExecutor::new());
    multi.set_executor(MultiThreadedExecutor::new());
    [("one thread", single), ("two threads", multi)]
}
