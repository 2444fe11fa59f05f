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

#[system]
fn fire(_victim: Via<AimsAt, &mut Health>, _parent: Via<ChildOf, &Health>) {}

fn main() {}
