use ecs_core::prelude::*;

#[observer]
fn duck() {}

fn main() {}
