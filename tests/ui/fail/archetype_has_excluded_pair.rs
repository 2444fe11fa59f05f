use ecs_core::prelude::*;

#[derive(Component, Default)]
struct Dead;

#[derive(Component, Default)]
#[excludes(Dead)]
struct Lift;

#[derive(Archetype)]
struct Platform {
    lift: Lift,
    dead: Dead,
}

fn main() {}
