use ecs_core::prelude::*;

struct Health;

#[system]
fn heal(_health: &mut Health) {}

fn main() {
    let mut world = World::new();
    world.run_system::<heal>().unwrap();
}
