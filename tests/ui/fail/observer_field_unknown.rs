use ecs_core::prelude::*;

#[derive(Component)]
struct Turret {
    #[entity_link]
    target: Option<Entity>,
}

#[observer(field = traget)]
fn retarget(_event: &OnLink<Turret>) {}

fn main() {}
