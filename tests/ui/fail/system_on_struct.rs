use ecs_core::prelude::*;

#[system]
struct Physics;

fn main() {}
