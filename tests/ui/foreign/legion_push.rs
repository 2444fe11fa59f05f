use ecs_core::prelude::*;

#[derive(Component)]
struct Player;

fn main() {
    World::new().push((Player,));
}
