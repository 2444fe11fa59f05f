use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[system]
fn follow(_target: Single<&Position>) {}

fn main() {}
