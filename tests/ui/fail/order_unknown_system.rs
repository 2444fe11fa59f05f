use ecs_core::prelude::*;

#[system]
fn movement() {}

#[system(after = movment)]
fn draw() {}

fn main() {}
