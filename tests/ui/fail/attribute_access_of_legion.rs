use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[system]
#[write_component(Position)]
fn fall(_all: Query<&mut Position>) {}

fn main() {}
