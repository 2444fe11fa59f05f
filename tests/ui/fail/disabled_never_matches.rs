use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

#[system]
fn heal(_sleepers: Query<&Health, Disabled<Health>>) {}

fn main() {}
