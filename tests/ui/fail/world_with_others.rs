use ecs_core::prelude::*;

#[system]
fn reset(_world: &mut World, _time: Res<Time>) {}

fn main() {}
