use ecs_core::prelude::*;

#[system(rate = 20, rate = 30)]
fn tick() {}

fn main() {}
