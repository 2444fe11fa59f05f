use ecs_core::prelude::*;

#[system(rate = 3 / 2)]
fn tick() {}

fn main() {}
