use ecs_core::prelude::*;

#[derive(Component)]
#[required(Pong)]
struct Ping;

#[derive(Component)]
#[required(Ping)]
struct Pong;

fn main() {
    let mut world = World::new();
    world.spawn(Ping);
}
