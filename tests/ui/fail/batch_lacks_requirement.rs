use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
#[required(Position)]
struct Lift;

fn main() {
    let mut world = World::new();
    world.spawn_batch((0..10).map(|_| Lift));
}
