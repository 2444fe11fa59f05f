use ecs_core::prelude::*;

#[derive(Resource)]
struct Focus(#[entity_link(on_dead = despawn)] Entity);

fn main() {}
