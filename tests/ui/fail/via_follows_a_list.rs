use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

#[derive(Component)]
struct Crew(#[entity_link] Vec<Entity>);

#[system]
fn check(_member: Via<Crew, &Health>) {}

fn main() {}
