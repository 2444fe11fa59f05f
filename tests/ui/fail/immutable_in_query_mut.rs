use ecs_core::prelude::*;

fn main() {
    let mut world = World::new();
    world.query_mut::<(Entity, &mut StableId)>();
}
