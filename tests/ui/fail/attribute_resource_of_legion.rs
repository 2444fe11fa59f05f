use ecs_core::prelude::*;

#[system]
fn wait(#[resource] _time: &Time) {}

fn main() {}
