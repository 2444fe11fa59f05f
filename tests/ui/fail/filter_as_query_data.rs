use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Player;

#[system]
fn steer(mut all: Query<(&mut Position, With<Player>)>) {
    all.for_each(|(position, _)| position.0 += 1.0);
}

fn main() {}
