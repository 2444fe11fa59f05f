use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[system]
#[filter(!component::<Frozen>())]
fn fall(_position: &mut Position) {}

fn main() {}
