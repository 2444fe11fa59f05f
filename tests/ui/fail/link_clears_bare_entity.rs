use ecs_core::prelude::*;

#[derive(Component)]
struct Turret {
    #[entity_link(on_dead = clear)]
    mount: Entity,
}

fn main() {}
