use ecs_core::prelude::*;

#[derive(Component, Default)]
struct Position;

#[derive(Component, Default)]
#[required(Position)]
struct Lift;

#[derive(Archetype)]
struct Platform {
    lift: Lift,
}

fn main() {}
