use ecs_core::prelude::*;

struct Position(f32);

impl Component for Position {
    type Storage = ();
}

fn main() {}
