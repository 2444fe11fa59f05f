use ecs_core::prelude::*;

#[derive(Component)]
#[component(nmae = "car")]
struct Car;

fn main() {
    let mut world = World::new();
    world.spawn(Car);
}
