use ecs_core::prelude::*;

#[derive(Component)]
struct Health;

#[system]
fn greet(_born: EventReader<OnAdd<Health>>) {}

fn main() {}
