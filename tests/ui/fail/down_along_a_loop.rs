use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

#[derive(Component)]
struct Turret {
    #[entity_link(name = AimsAt)]
    target: Option<Entity>,
    #[entity_link]
    mount: Entity,
}

#[system(down = AimsAt)]
fn fire(_own: &Health) {}

fn main() {}
