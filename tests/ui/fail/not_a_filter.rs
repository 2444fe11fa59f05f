use ecs_core::prelude::*;

#[derive(Component)]
struct Name;

#[derive(Component)]
struct Player;

#[system]
fn greet(_names: Query<&Name, Player>) {}

fn main() {}
