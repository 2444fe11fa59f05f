use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

impl Position {
    #[system]
    fn fall(&mut self) {}
}

fn main() {}
