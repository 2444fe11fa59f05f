use ecs_core::prelude::*;

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(unique)]
struct Seat(#[entity_link] Option<Entity>);

fn main() {}
