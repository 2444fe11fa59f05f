use ecs_core::prelude::*;

#[system(stage = PostUpdate)]
fn tick() {}

fn main() {}
