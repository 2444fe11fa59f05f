use ecs_core::prelude::*;

#[derive(Component)]
struct Name;

struct Health;

#[derive(QueryData)]
struct Patient<'a> {
    name: &'a Name,
    health: &'a mut Health,
}

fn main() {}
