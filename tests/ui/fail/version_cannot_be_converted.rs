use ecs_core::prelude::*;

#[derive(Component)]
#[component(version = 2, from(1 = u32))]
struct Health(u32);

fn main() {}
