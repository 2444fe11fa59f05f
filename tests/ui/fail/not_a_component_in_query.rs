use ecs_core::prelude::*;

#[derive(Component)]
struct Name;

struct Health;

#[system]
fn heal(_patients: Query<(&Name, &mut Health)>) {}

fn main() {}
