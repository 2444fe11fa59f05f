use ecs_core::prelude::*;

struct Boom;

#[observer]
fn duck(_event: &Boom) {}

fn main() {}
