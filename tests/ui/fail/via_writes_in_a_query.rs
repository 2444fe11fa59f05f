use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

#[system]
fn heal(_parents: Query<Via<ChildOf, &mut Health>>) {}

fn main() {}
