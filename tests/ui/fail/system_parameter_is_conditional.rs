use ecs_core::prelude::*;

#[system]
fn tick(#[cfg(debug_assertions)] _time: Res<Time>) {}

fn main() {}
