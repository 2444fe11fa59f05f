use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

fn main() {
    World::new().find(&Health(1));
}
