use ecs_core::prelude::*;

#[derive(Component)]
struct Pairs(#[entity_link] std::collections::HashMap<Entity, Entity>);

fn main() {}
