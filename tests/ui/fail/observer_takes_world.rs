use ecs_core::prelude::*;

#[observer]
fn greet(_event: &OnSpawn, _world: &mut World) {}

fn main() {}
