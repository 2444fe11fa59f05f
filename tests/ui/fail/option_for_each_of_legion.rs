use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[system(for_each)]
fn fall(_position: &mut Position) {}

fn main() {}
