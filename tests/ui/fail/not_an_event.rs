use ecs_core::prelude::*;

struct Boom;

#[system]
fn duck(_booms: EventReader<Boom>) {}

fn main() {}
