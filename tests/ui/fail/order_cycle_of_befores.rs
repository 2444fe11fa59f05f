use ecs_core::prelude::*;

#[system(before = draw)]
fn draw() {}

fn main() {}
