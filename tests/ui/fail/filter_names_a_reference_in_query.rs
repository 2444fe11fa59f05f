use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Player;

#[system]
fn count(all: Query<&Position, With<&Player>>) {
    println!("{}", all.count());
}

fn main() {}
