use ecs_core::prelude::*;

#[derive(Component)]
#[entity_link]
struct Follow(Entity);

fn main() {}
