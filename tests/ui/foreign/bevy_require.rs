use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[derive(Component)]
#[require(Position)]
struct Lift;

fn main() {}
