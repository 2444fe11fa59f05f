use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
#[required(Position)]
#[excludes(Position)]
struct Lift;

fn main() {}
