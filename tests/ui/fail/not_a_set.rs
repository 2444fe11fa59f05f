use ecs_core::prelude::*;

struct Physics;

#[system(set = Physics)]
fn collide() {}

fn main() {}
