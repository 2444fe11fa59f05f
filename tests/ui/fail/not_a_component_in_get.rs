use ecs_core::prelude::*;

struct Health;

fn main() {
    World::new().get::<Health>(Entity::DANGLING);
}
