use ecs_core::prelude::*;

#[observer(rate = 20)]
fn greet(_event: &OnSpawn) {}

fn main() {}
