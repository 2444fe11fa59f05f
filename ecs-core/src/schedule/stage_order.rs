//! Puts a schedule's stages in one order.
//!
//! A stage of the user's goes straight after the last built-in stage that it must follow. If there is none, it goes
//! straight before the first that it must precede, and failing that, before `Update`. Stages that share a gap go by their
//! `after` and `before`, and then by their first systems.

use crate::check::stages::{BUILT_IN_STAGES, MAX_STAGES, StageGraph, StageRef};
use crate::error::kinds::Error;
use crate::system::function::placement::Stage;

/// For each of `stages`, which may repeat, its position in the order.
pub(super) fn rank_stages(stages: &[StageRef]) -> Result<Vec<usize>, Error> {
    let refusal = |reason| Error::InvalidSetting { setting: "stage", reason };
    let too_many =
        || refusal(format!("a schedule has at most {} stages of its own", MAX_STAGES - BUILT_IN_STAGES.len()));
    let graph = StageGraph::of(stages).ok_or_else(too_many)?;
    if let Some(message) = (BUILT_IN_STAGES.len()..graph.len).find_map(|stage| graph.cycle_through(stage)) {
        return Err(refusal(message.as_str().to_owned()));
    }

    let mut unplaced: Vec<usize> = (0..graph.len).collect();
    unplaced.sort_by_cached_key(|&stage| gap_of(&graph, stage));
    let mut rank_of = vec![0; graph.len];
    for rank in 0..graph.len {
        let is_ready = |&stage: &usize| !unplaced.iter().any(|&earlier| graph.precedes(earlier, stage));
        let next = unplaced.iter().position(is_ready).expect("there is no cycle");
        rank_of[unplaced.remove(next)] = rank;
    }
    Ok(stages.iter().map(|&stage| rank_of[graph.index_of(stage).expect("it is a root")]).collect())
}

/// The built-in stage that this one is, or goes after.
fn gap_of(graph: &StageGraph, stage: usize) -> usize {
    let built_in = || 0..BUILT_IN_STAGES.len();
    let follows = built_in().rfind(|&earlier| earlier == stage || graph.precedes(earlier, stage));
    let precedes = || built_in().find(|&later| graph.precedes(stage, later));
    follows.or_else(|| precedes()?.checked_sub(1)).unwrap_or(Stage::First as usize)
}
