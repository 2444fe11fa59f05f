use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

#[system(down = ChildOf, parallel)]
fn fire(_own: &Health) {}

fn main() {}
