//! Each feature of ours as a game would use it, against the same work on ecs-core without that feature.
//!
//! The way by hand stands in the "Plain" column. Times are for each entity in the world, touched or not.

mod added;
mod checksum;
mod engine;
mod families;
mod hooks;
mod index;
mod mediator;
mod on_enter;
mod on_link;
mod related;
mod saved_events;
pub mod shrinking;
mod templates;
pub mod tools;
mod vec_link;

use ecs_core::{Spawnable, World};

use super::each;
use super::resources::Roster;
use crate::race::Row;
use crate::target::Rivals::{ByHand, Fresh};

/// Two rows, for `$entrants(10_000)` and `$entrants(100_000)`. A round of the second has `$steps` steps.
macro_rules! at_both_sizes {
    ($name:literal, $steps:literal, $entrants:path) => {
        [
            each(concat!($name, "_10k"), 10_000, 10 * $steps, || $entrants(10_000)).aim(0.5, ByHand),
            each(concat!($name, "_100k"), 100_000, $steps, || $entrants(100_000)).aim(0.5, ByHand),
        ]
    };
}

pub static ROWS: &[[Row; 2]] = &[
    at_both_sizes!("feature_vec_link", 1, vec_link::entrants),
    at_both_sizes!("feature_family_several", 2, families::several),
    at_both_sizes!("feature_family_any", 2, families::with_any),
    at_both_sizes!("feature_family_joint", 2, families::with_joint_filter),
    at_both_sizes!("feature_index_1pct", 5, index::few_written),
    at_both_sizes!("feature_index_all", 1, index::all_written),
    at_both_sizes!("feature_added", 10, added::entrants),
    at_both_sizes!("feature_hooks", 10, hooks::entrants),
    at_both_sizes!("feature_on_link", 10, on_link::entrants),
    at_both_sizes!("feature_on_enter", 10, on_enter::entrants),
    at_both_sizes!("feature_mediator", 5, mediator::entrants),
    at_both_sizes!("feature_template", 1, templates::entrants),
    at_both_sizes!("feature_own_param", 20, engine::own_param),
    at_both_sizes!("feature_closure", 20, engine::closure),
    at_both_sizes!("feature_inbox", 10, engine::inbox),
    at_both_sizes!("feature_fixed_stage", 10, engine::fixed_stage),
    at_both_sizes!("feature_discard_hook", 10, engine::discard_hook),
    at_both_sizes!("feature_nearest", 1, related::nearest),
    at_both_sizes!("feature_groups", 1, related::groups),
    at_both_sizes!("feature_bubbling", 5, related::bubbling),
    at_both_sizes!("feature_trait", 3, related::by_trait),
    at_both_sizes!("feature_pool", 5, related::pool),
    at_both_sizes!("feature_checksum", 2, checksum::entrants),
    at_both_sizes!("feature_saved_events", 1, saved_events::entrants),
    at_both_sizes!("feature_get_by_name", 1, tools::reading),
    at_both_sizes!("feature_set_by_name", 1, tools::writing),
    at_both_sizes!("feature_matcher_text", 2, tools::matching),
    at_both_sizes!("feature_diff", 1, tools::comparing),
    at_both_sizes!("feature_move_to", 1, tools::moving),
    at_both_sizes!("feature_save_entities", 2, tools::saving_part),
    [
        each("feature_verify_10k", 10_000, 5, || tools::verifying(10_000)),
        each("feature_verify_100k", 100_000, 1, || tools::verifying(100_000)),
    ],
    [
        each("shrunk_checksum", shrinking::SURVIVORS, 1000, shrinking::checksum).aim(0.33, Fresh),
        each("shrunk_save", shrinking::SURVIVORS, 200, shrinking::save).aim(0.33, Fresh),
    ],
];

/// The world, with these entities spawned and put on a `Roster`.
fn with_roster<B: Spawnable>(mut world: World, bundles: impl IntoIterator<Item = B>) -> World {
    let roster = Roster::new(world.spawn_batch(bundles));
    world.insert_resource(roster);
    world
}
