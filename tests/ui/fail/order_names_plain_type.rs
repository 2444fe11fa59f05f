use ecs_core::prelude::*;

struct Physics;

#[system(before = Physics)]
fn input() {}

fn main() {}
