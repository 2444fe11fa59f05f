use ecs_core::prelude::*;

#[derive(Component)]
#[component(on_add = announce)]
struct Stunned;

fn main() {}
