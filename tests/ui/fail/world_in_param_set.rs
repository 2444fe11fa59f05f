use ecs_core::prelude::*;

#[system]
fn reset(_set: ParamSet<(&mut World, Res<Time>)>) {}

fn main() {}
