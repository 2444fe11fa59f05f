use ecs_core::prelude::*;

struct Health;

fn main() {
    let mut world = World::new();
    world.spawn(Health);
}
