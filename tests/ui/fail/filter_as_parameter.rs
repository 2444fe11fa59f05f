use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Player;

#[system]
fn steer(_position: &mut Position, _player: With<Player>) {}

fn main() {}
