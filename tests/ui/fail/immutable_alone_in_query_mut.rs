use ecs_core::prelude::*;

fn main() {
    let mut world = World::new();
    world.query_mut::<&mut StableId>();
}
