use ecs_core::prelude::*;

#[derive(Resource)]
struct Score;

fn counting(_score: ResMut<Score>) -> bool {
    true
}

#[system(run_if = counting)]
fn tick() {}

fn main() {}
