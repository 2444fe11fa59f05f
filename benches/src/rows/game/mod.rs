//! A mixed workload: 12,000 units fight, with gear, missiles and sparks, in 40 systems.
//!
//! The two versions share their components and arithmetic, and differ only in what a library makes them write. Chance
//! comes from a unit's seed and the frame, and whatever several entities add up is an integer, so that the outcome
//! depends on neither ids nor the order of iteration.

mod bevy;
mod components;
pub mod ours;
mod recruit;
mod rules;

use super::{bevy_schedules, run_frame};
use crate::race::Entrant;
use crate::race::Library::*;

/// Enough for the missiles, sparks and tables to reach their usual numbers.
const OPENING_FRAMES: usize = 100;

fn opened<S>(mut state: S, frame: impl Fn(&mut S)) -> S {
    (0..OPENING_FRAMES).for_each(|_| frame(&mut state));
    state
}

pub fn entrants() -> Vec<Entrant> {
    let ours =
        Ours.enter("default settings", opened(ours::start(), run_frame), run_frame, |(world, _)| ours::checksum(world));
    let bevy = bevy_schedules().map(|(api, schedule)| {
        Bevy.enter(api, opened(bevy::start(schedule), bevy::run_frame), bevy::run_frame, |(world, _)| {
            bevy::checksum(world)
        })
    });
    [ours].into_iter().chain(bevy).collect()
}
