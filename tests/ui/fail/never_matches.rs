use ecs_core::prelude::*;

#[derive(Component)]
struct Name;

#[system]
fn greet(_names: Query<&Name, Without<Name>>) {}

fn main() {}
