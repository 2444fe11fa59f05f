use ecs_core::prelude::*;

struct Score;

#[system]
fn show(_score: Res<Score>) {}

fn main() {}
