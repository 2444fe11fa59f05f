use ecs_core::prelude::*;

#[derive(Stage)]
#[stage(after = Think)]
struct Physics;

#[derive(Stage)]
#[stage(after = Physics)]
struct Think;

fn main() {}
