use ecs_core::prelude::*;

#[derive(Component)]
struct Crew(#[entity_link(name = Member)] Vec<Entity>);

fn main() {}
