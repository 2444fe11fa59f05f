use ecs_core::prelude::*;

#[derive(Component)]
struct Name;

#[system]
fn rename(_names: Query<(&mut Name, &Name)>) {}

fn main() {}
