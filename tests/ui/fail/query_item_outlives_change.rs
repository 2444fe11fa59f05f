use ecs_core::prelude::*;

#[derive(Component)]
struct Health(u32);

fn main() {
    let mut world = World::new();
    let health = world.query::<&'static Health>().iter().next().unwrap();
    world.clear();
    println!("{}", health.0);
}
