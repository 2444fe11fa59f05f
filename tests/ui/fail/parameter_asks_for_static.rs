use ecs_core::prelude::*;

#[derive(Resource)]
struct Score;

#[system]
fn keep(_score: Res<'static, Score>) {}

fn main() {}
