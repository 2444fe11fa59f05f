use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
#[required(Position)]
struct Lift;

#[derive(Bundle)]
struct Platform {
    lift: Lift,
}

fn main() {
    World::new().spawn(Platform { lift: Lift });
}
