use ecs_core::prelude::*;

#[derive(Component)]
struct Turret {
    #[entity_link]
    range: f32,
}

fn main() {}
