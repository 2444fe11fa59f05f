use ecs_core::prelude::*;

#[system(stage = Startup, rate = 20)]
fn tick() {}

fn main() {}
