use ecs_core::prelude::*;

mod physics {}

#[system]
fn physics() {}

fn main() {}
