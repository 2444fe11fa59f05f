use ecs_core::prelude::*;

#[derive(Clone, PartialEq)]
enum Mode {
    Playing,
}

fn main() {
    let mut world = World::new();
    world.set_state(Mode::Playing);
}
