use ecs_core::prelude::*;

#[derive(Component)]
struct Dead;

#[derive(Component)]
#[excludes(Dead)]
struct Lift;

fn main() {
    let mut world = World::new();
    world.spawn((Dead, Lift));
}
