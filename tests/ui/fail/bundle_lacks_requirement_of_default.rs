use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
#[required(Position)]
struct Lift;

#[derive(Component)]
#[required(Lift = Lift)]
struct Tower;

fn main() {
    let mut world = World::new();
    world.spawn(Tower);
}
