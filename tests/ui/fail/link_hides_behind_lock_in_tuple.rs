use ecs_core::prelude::*;

#[derive(Component)]
struct Threats(#[entity_link] Vec<(Entity, std::sync::Mutex<Entity>)>);

fn main() {}
