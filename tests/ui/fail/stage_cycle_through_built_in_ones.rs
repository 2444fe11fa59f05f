use ecs_core::prelude::*;

#[derive(Stage)]
#[stage(after = Last, before = Update)]
struct Physics;

fn main() {}
