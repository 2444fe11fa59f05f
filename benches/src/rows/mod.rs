//! The workloads. `docs/performance.md` describes each.

mod access;
mod fragmented;
mod iterate;
mod links;
mod spawn;
mod subsets;
mod threads;

use std::time::Duration;

use crate::race::Row;

const FRAME: Duration = Duration::from_micros(15_625);

const fn each(name: &'static str, entities: usize, steps: usize, entrants: fn() -> Vec<crate::race::Entrant>) -> Row {
    Row { name, unit: "ns an entity", per: entities as f64, steps, entrants }
}

pub static ALL: &[Row] = &[
    each("iter_10k", 10_000, 300, || iterate::integrating(10_000)),
    each("iter_behaviour", 10_000, 300, || iterate::behaving(10_000)),
    each("iter_1m", 1_000_000, 8, || iterate::integrating(1_000_000)),
    each("iter_math", 10_000, 100, || iterate::bouncing(10_000)),
    each("iter_frag", fragmented::ENTITIES, 5_000, fragmented::entrants),
    each("spawn_batch", spawn::ENTITIES, 10, spawn::batch),
    each("spawn_one", spawn::ENTITIES, 10, spawn::singly),
    each("random_get", access::ENTITIES, 10, access::through_views),
    each("random_get_world", access::ENTITIES, 10, access::through_worlds),
    each("add_remove", spawn::ENTITIES, 5, spawn::add_remove),
    each("toggle", subsets::TOGGLED, 5, subsets::toggle),
    each("churn", spawn::ENTITIES, 10, spawn::churn),
    each("heavy_par", threads::HEAVY_ENTITIES, 10, threads::heavy),
    Row { name: "schedule_100", unit: "µs a frame", per: 1_000.0, steps: 200, entrants: threads::tiny_systems },
    Row { name: "link_death", unit: "ns a death", per: links::DEATHS as f64, steps: 1, entrants: links::link_death },
    each("cascade", links::TREE, 1, links::cascade),
    Row { name: "filter_1pct", unit: "µs a frame", per: 1_000.0, steps: 100, entrants: subsets::filter_one_percent },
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
