use ecs_core::prelude::*;

#[system]
fn rewind(_time: ResMut<Time>) {}

fn main() {}
