use ecs_core::prelude::*;

#[derive(Component)]
struct Follow(#[entity_link(policy = check_source, acyclic)] Entity);

fn main() {}
