use ecs_core::prelude::*;

#[system]
fn fall(_world: &mut SubWorld) {}

fn main() {}
