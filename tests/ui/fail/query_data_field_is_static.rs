use ecs_core::prelude::*;

#[derive(Component)]
struct Name;

#[derive(QueryData)]
struct Kept {
    name: &'static Name,
}

fn main() {}
