use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Player;

fn main() {
    World::new().query::<(&Position, With<Player>)>();
}
