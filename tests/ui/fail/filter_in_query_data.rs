use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Player;

#[derive(QueryData)]
struct Steered<'a> {
    position: &'a Position,
    player: With<Player>,
}

fn main() {}
