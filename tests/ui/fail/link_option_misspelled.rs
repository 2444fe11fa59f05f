use ecs_core::prelude::*;

#[derive(Component)]
struct Follow(#[entity_link(on_death = despawn)] Entity);

fn main() {}
