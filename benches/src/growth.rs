//! Checks that the cost of an operation does not grow with the size of the world.

mod collections;
mod files;
mod observers;
mod systems;
mod tools;
mod world;

use std::time::{Duration, Instant};

use crate::data::shuffled;

const ROUNDS: usize = 7;
/// A case starts no further round after this long, so that one that grows badly does not hold up the rest.
const TIME_ALLOWED: Duration = Duration::from_secs(10);
/// At ten times the size, the time for each item of a limited case may at most double.
const MOST_GROWTH: f64 = 2.0;

struct Case {
    name: &'static str,
    operation: &'static str,
    sizes: [usize; 2],
    /// Gives the nanoseconds for each item at a size.
    measure: fn(usize) -> f64,
    is_limited: bool,
}

const fn case(name: &'static str, operation: &'static str, sizes: [usize; 2], measure: fn(usize) -> f64) -> Case {
    Case { name, operation, sizes, measure, is_limited: false }
}

/// A case that is held to `MOST_GROWTH`.
const fn limited(name: &'static str, operation: &'static str, sizes: [usize; 2], measure: fn(usize) -> f64) -> Case {
    Case { name, operation, sizes, measure, is_limited: true }
}

const ENTITIES: [usize; 2] = [100_000, 1_000_000];

const CROWDS: [usize; 2] = [1_000_000, 10_000_000];
const TABLES: [usize; 2] = [100, 10_000];
const TEMPLATES: [usize; 2] = [10_000, 100_000];
const SYSTEMS: [usize; 2] = [100, 1_000];
const MEMBERS: [usize; 2] = [10_000, 100_000];
const PUSHES: [usize; 2] = [1_000, 10_000];

const CASES: &[Case] = &[
    case("growth_spawn_batch", "`spawn_batch` into a new world, by entities; an entity", CROWDS, world::spawning),
    case("growth_iterate", "The `iter_10k` system, by entities; an entity", CROWDS, world::moving),
    case("growth_despawn", "Despawn, oldest first, by entities; an entity", CROWDS, world::despawning),
    case("growth_tables_matched", "That system over tables of 10, by tables; a table", TABLES, world::matching_tables),
    case(
        "growth_tables_unmatched",
        "That system on 100 entities, by tables that it cannot match; a frame",
        TABLES,
        world::system_beside_tables,
    ),
    case("growth_tables_query", "The same through `World::query_mut`; a call", TABLES, world::query_beside_tables),
    case("growth_systems_frame", "A frame of tiny systems, by systems; a system", SYSTEMS, world::running_systems),
    case("growth_systems_build", "Building that schedule, by systems; a system", SYSTEMS, world::building_systems),
    case("growth_chain", "Build a chain of `ChildOf`, and despawn it; an entity", ENTITIES, world::chain),
    case("growth_sources_in_order", "Sources of one target leave, oldest first; a source", ENTITIES, |count| {
        world::leaving(count, |sources| sources)
    }),
    case("growth_sources_shuffled", "The same, in a random order", ENTITIES, |count| world::leaving(count, shuffled)),
    case(
        "growth_sources_unlinked",
        "The same random despawns with no link, for the cost of cache misses",
        ENTITIES,
        world::unlinked,
    ),
    case("growth_link_write", "`get_mut` of a link and `despawn` by turns; a pair", ENTITIES, world::alternating),
    case("growth_families_idle", "An idle frame with 100 families, by entities", [1_000, 1_000_000], world::idle),
    case("growth_families_unmatched", "A spawn that no family matches, by families", [0, 1_000], world::unmatched),
    case("growth_template_load", "Loading templates, by templates; a template", TEMPLATES, files::template_time),
    case("growth_template_heap", "The same, in bytes of heap at the peak", TEMPLATES, files::template_memory),
    case("growth_snapshot", "A snapshot and a restore; an entity", ENTITIES, files::rolling_back),
    case("growth_save", "A binary save and a load; an entity", ENTITIES, files::saving),
    limited(
        "growth_collection_cascade",
        "One `despawn` takes the members of a `Vec` link with it; a member",
        MEMBERS,
        collections::cascade,
    ),
    limited(
        "growth_collection_resource",
        "Commands despawn every key of a `HashMap` link in a resource; a key",
        [2_000, 20_000],
        collections::resource_keys,
    ),
    limited(
        "growth_collection_set",
        "A member of a `BTreeSet` link dies, by members; a death",
        MEMBERS,
        collections::set_deaths,
    ),
    limited(
        "growth_collection_map",
        "A key of a `BTreeMap` link dies, by keys; a death",
        MEMBERS,
        collections::map_deaths,
    ),
    case(
        "growth_collection_set_by_hand",
        "The same set with no link, and the member removed by hand, for the cost of cache misses",
        MEMBERS,
        collections::deaths_by_hand,
    ),
    case(
        "growth_collection_push",
        "Pushes to a `Vec` link, with an unrelated despawn after each; a push",
        PUSHES,
        collections::pushes,
    ),
    case(
        "growth_collection_push_search",
        "The same with no link and a plain search after each, for what a push may cost",
        PUSHES,
        collections::pushes_and_searches,
    ),
    limited(
        "growth_families_write",
        "One `get_mut` and a despawn, by families that filter on that component; a family",
        [30, 300],
        world::write_beside_families,
    ),
    limited(
        "growth_observers_remove",
        "Removing observers, oldest first; an observer",
        [3_000, 30_000],
        observers::removing,
    ),
    limited(
        "growth_observers_tables",
        "Add an observer, spawn once and remove it, by tables, with 3 families to 40 tables; a table",
        [400, 4_000],
        observers::beside_tables,
    ),
    limited("growth_template_child", "`Template::child`, by children; a call", [2_000, 20_000], world::adding_children),
    limited("growth_by_name", "A read and a write by name, by entities in the world; a pair", ENTITIES, tools::by_name),
    limited(
        "growth_save_entities",
        "Saving 1,000 entities, by entities in the world; one saved",
        ENTITIES,
        tools::saving_part,
    ),
    limited("growth_diff", "`diff` of worlds in which 1% differ; an entity", MEMBERS, tools::comparing),
    limited("growth_move_to", "`move_to` of trees of ten; an entity", MEMBERS, tools::moving),
    limited(
        "growth_move_to_chain",
        "`move_to` of one chain of `ChildOf`, in a random order; an entity",
        MEMBERS,
        tools::moving_chain,
    ),
];

fn each(count: usize, work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_nanos() as f64 / count as f64
}

impl Case {
    /// The median cost at each size. The sizes take turns, so that a slow moment of the machine falls on both.
    fn costs(&self) -> [f64; 2] {
        let started = Instant::now();
        let mut rounds = Vec::new();
        while rounds.len() < ROUNDS && started.elapsed() < TIME_ALLOWED {
            rounds.push(self.sizes.map(self.measure));
        }
        [0, 1].map(|size| {
            let mut costs: Vec<_> = rounds.iter().map(|round| round[size]).collect();
            costs.sort_by(f64::total_cmp);
            costs[costs.len() / 2]
        })
    }

    fn verdict(&self, growth: f64) -> String {
        if !self.is_limited {
            return String::new();
        }
        let word = if growth <= MOST_GROWTH { "met" } else { "**missed**" };
        format!("at most {MOST_GROWTH}×, {word}")
    }

    fn print(&self) {
        let Self { name, operation, sizes: [few, many], .. } = self;
        let [small, large] = self.costs();
        let growth = large / small;
        let verdict = self.verdict(growth);
        println!("| `{name}` | {operation} | {few}, {many} | {small:.1} | {large:.1} | {growth:.2}× | {verdict} |");
    }
}

pub fn names() -> impl Iterator<Item = &'static str> {
    CASES.iter().map(|case| case.name)
}

pub fn print(is_wanted: impl Fn(&str) -> bool) {
    let cases: Vec<_> = CASES.iter().filter(|case| is_wanted(case.name)).collect();
    if cases.is_empty() {
        return;
    }
    println!("\n| Row | Operation | Sizes | ns, small | ns, large | Growth | Target |");
    println!("|---|---|---|--:|--:|--:|---|");
    for case in cases {
        case.print();
    }
}
