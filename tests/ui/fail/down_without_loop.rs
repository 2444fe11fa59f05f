use ecs_core::prelude::*;

#[system(up = ChildOf)]
fn gather() {}

fn main() {}
