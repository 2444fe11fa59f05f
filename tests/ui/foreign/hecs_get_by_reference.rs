use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

fn main() {
    let mut world = World::new();
    let entity = world.spawn(Position(0.0));
    world.get::<&Position>(entity);
}
