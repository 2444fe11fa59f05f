use ecs_core::prelude::*;

#[derive(Component, Default)]
struct Health;

#[derive(Archetype)]
struct Unit {
    health: Health,
}

#[derive(Archetype)]
struct Alien {
    unit: Unit,
    health: Health,
}

fn main() {}
