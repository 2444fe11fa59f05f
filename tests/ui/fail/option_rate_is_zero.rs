use ecs_core::prelude::*;

#[system(rate = 0)]
fn tick() {}

fn main() {}
