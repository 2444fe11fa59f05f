use ecs_core::prelude::*;

#[derive(Component, Default)]
struct Health;

#[derive(Archetype)]
struct Unit(Health);

fn main() {}
