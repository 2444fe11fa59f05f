use ecs_core::prelude::*;

#[derive(Component)]
struct Name;

struct Health;

#[derive(Bundle)]
struct Kit {
    name: Name,
    health: Health,
}

fn main() {
    let mut world = World::new();
    world.spawn(Kit { name: Name, health: Health });
}
