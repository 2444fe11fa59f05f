use ecs_core::prelude::*;

#[derive(Message)]
struct Hit;

fn main() {}
