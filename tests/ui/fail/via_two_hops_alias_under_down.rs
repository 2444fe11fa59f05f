use ecs_core::prelude::*;

#[derive(Component)]
struct Body(f32);

#[system(down = ChildOf)]
fn place(_own: &mut Body, _far: Via<ChildOf, Via<ChildOf, &Body>>) {}

fn main() {}
