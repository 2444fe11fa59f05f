use ecs_core::prelude::*;

#[derive(Component)]
#[component(storage = "SparseSet")]
struct Stunned;

fn main() {}
