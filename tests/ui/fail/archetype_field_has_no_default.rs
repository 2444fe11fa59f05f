use ecs_core::prelude::*;

#[derive(Component)]
struct Health;

#[derive(Archetype)]
struct Unit {
    health: Health,
}

fn main() {}
