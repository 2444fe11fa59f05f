use ecs_core::prelude::*;

#[observer]
fn greet(_event: On<OnSpawn>) {}

fn main() {}
