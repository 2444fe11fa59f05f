use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

#[system(parallel)]
fn heal(_parent: Via<ChildOf, &mut Health>) {}

fn main() {}
