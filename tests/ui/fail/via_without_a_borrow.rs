use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

#[system]
fn inherit(_parent: Via<ChildOf, Health>) {}

fn main() {}
