use ecs_core::prelude::*;

#[system(paralel, stage = First)]
fn tick(_entity: Entity) {}

fn main() {
    let mut world = World::new();
    world.run_system::<tick>().unwrap();
}
