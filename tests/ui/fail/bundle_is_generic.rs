use ecs_core::prelude::*;

fn place<B: Bundle>(world: &mut World, bundle: B) {
    world.spawn(bundle);
}

fn main() {}
