use ecs_core::prelude::*;

#[derive(Event)]
struct Boom;

#[system]
fn echo(_heard: EventReader<Boom>, _sent: EventWriter<Boom>) {}

fn main() {}
