use ecs_core::prelude::*;

#[derive(Stage)]
#[stage(rate = 0)]
struct Physics;

fn main() {}
