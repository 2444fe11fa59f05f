use ecs_core::prelude::*;

fn playing() {}

#[system(run_if = playing)]
fn tick() {}

fn main() {}
