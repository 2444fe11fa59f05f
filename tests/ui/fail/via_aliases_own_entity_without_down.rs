use ecs_core::prelude::*;

#[derive(Component)]
struct Body(f32);

#[system]
fn place(_own: &mut Body, _parent: Via<ChildOf, &Body>) {}

fn main() {}
