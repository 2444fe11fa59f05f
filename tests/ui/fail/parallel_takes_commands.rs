use ecs_core::prelude::*;

#[system(parallel)]
fn cull(_entity: Entity, _commands: Commands) {}

fn main() {}
