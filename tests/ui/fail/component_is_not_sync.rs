use ecs_core::prelude::*;

#[derive(Component)]
struct Shared<T>(T);

fn main() {
    World::new().spawn(Shared(std::cell::Cell::new(0_u8)));
}
