use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
struct Lift {
    #[required(Position)]
    speed: f32,
}

fn main() {}
