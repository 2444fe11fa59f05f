use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

#[derive(Event)]
#[event(bubbles = Health)]
struct Order;

fn main() {}
