use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
struct Player;

#[system]
fn follow(_movers: Query<(&mut Position, Option<&Player>)>, _others: Query<&Position, Without<Player>>) {}

fn main() {}
