use ecs_core::prelude::*;

#[derive(Component)]
#[component(tracked)]
struct Health(i32);

#[system(filter = Changed<Health>)]
fn share(_entity: Entity, _all: Query<&mut Health>) {}

fn main() {}
