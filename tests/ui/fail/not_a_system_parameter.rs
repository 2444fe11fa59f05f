use ecs_core::prelude::*;

#[derive(Resource)]
struct Score;

#[system]
fn show(_score: Score) {}

fn main() {}
