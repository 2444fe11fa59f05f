use ecs_core::prelude::*;

#[derive(Component)]
#[storage(VecStorage)]
struct Position(f32);

fn main() {}
