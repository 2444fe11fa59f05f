use ecs_core::prelude::*;

#[derive(Default)]
struct Health;

#[derive(Archetype)]
struct Unit {
    health: Health,
}

fn main() {}
