use ecs_core::prelude::*;

#[derive(EntityLinks)]
struct Stop(Entity);

type Stops = Vec<Stop>;

#[derive(Component)]
enum Route {
    Fixed(Stops),
}

fn main() {}
