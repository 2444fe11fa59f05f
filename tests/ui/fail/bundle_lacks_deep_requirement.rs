use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
#[required(Position)]
struct Lift;

#[derive(Component)]
#[required(Lift)]
struct Express;

#[derive(Bundle)]
struct Kit {
    lift: Lift,
}

fn main() {
    let mut world = World::new();
    world.spawn((Express, (Kit { lift: Lift },)));
}
