use ecs_core::prelude::*;

#[system(parallel)]
fn tick(_time: Res<Time>) {}

fn main() {}
