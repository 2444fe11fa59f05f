use ecs_core::prelude::*;

#[derive(SystemParam)]
struct Wide(Entity, Entity, Entity, Entity, Entity, Entity, Entity, Entity, Entity, Entity, Entity, Entity, Entity, Entity, Entity, Entity, Entity);

#[system]
fn steer(_wide: Wide) {}

fn main() {}
