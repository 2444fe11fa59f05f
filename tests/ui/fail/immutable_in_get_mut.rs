use ecs_core::prelude::*;

#[derive(Component)]
#[component(immutable)]
struct Seed(u64);

fn main() {
    let mut world = World::new();
    world.get_mut::<Seed>(Entity::DANGLING);
}
