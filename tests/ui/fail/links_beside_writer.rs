use ecs_core::prelude::*;

#[derive(Component)]
struct Turret {
    #[entity_link]
    target: Option<Entity>,
}

#[system]
fn aim(_turret: &mut Turret, _links: Links<Turret>) {}

fn main() {}
