use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Player;

#[system(filter = Without<&Player>)]
fn drift(_position: &mut Position) {}

fn main() {}
