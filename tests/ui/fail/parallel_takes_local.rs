use ecs_core::prelude::*;

#[system(parallel)]
fn count(_entity: Entity, _seen: Local<u32>) {}

fn main() {}
