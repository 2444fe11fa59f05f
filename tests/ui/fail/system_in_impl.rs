use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

impl Position {
    #[system]
    fn fall(position: &mut Position) {
        position.0 -= 1.0;
    }
}

fn main() {}
