use ecs_core::prelude::*;

#[system(parallel)]
fn draw(_entity: Entity, _window: NonSend<String>) {}

fn main() {}
