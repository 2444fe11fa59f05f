use ecs_core::prelude::*;

#[derive(Component)]
struct Health;

fn main() {
    World::new().query::<&mut Health>();
}
