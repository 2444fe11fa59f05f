use ecs_core::prelude::*;

#[derive(Component)]
struct Name;

struct Health;

fn main() {
    let mut world = World::new();
    world.spawn((Name, Health));
}
