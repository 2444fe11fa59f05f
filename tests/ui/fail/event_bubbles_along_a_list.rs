use ecs_core::prelude::*;

#[derive(Component)]
struct Crew(#[entity_link] Vec<Entity>);

#[derive(Event)]
#[event(bubbles = Crew)]
struct Order;

fn main() {}
