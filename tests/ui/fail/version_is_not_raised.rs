use ecs_core::prelude::*;

#[derive(Component)]
#[component(from(1 = u32))]
struct Health(u32);

fn main() {}
