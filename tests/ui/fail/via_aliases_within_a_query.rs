use ecs_core::prelude::*;

#[derive(Component)]
struct Body(f32);

#[system]
fn place(_all: Query<(&mut Body, Via<ChildOf, &Body>)>) {}

fn main() {}
