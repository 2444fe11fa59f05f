use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

#[system]
fn flash(_hurt: Query<Entity, Changed<Health>>) {}

fn main() {}
