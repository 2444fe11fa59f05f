use ecs_core::prelude::*;

#[derive(Component)]
struct Name;

struct Frozen;

#[system(filter = Without<Frozen>)]
fn greet(_name: &Name) {}

fn main() {}
