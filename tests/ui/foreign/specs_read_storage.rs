use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[system]
fn report(_all: ReadStorage<Position>) {}

fn main() {}
