use ecs_core::prelude::*;

#[derive(Stage)]
#[stage(before = Startup)]
struct Boot;

fn main() {}
