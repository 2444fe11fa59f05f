use ecs_core::prelude::*;

#[system(stage = Stage::PostUpdate)]
fn tick() {}

fn main() {}
