use ecs_core::prelude::*;

#[derive(Component)]
struct Health;

#[derive(Archetype)]
struct Unit {
    #[archetype(arg)]
    health: Health,
}

fn main() {}
