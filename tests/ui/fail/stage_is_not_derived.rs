use ecs_core::prelude::*;

struct Physics;

#[system(stage = Physics)]
fn integrate() {}

fn main() {}
