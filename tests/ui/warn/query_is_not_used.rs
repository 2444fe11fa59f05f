use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[system]
fn fall(mut all: Query<&mut Position>) {}

fn main() {}
