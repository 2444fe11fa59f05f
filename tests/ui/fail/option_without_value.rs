use ecs_core::prelude::*;

#[system(rate)]
fn tick() {}

fn main() {}
