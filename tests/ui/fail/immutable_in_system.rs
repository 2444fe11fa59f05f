use ecs_core::prelude::*;

#[system]
fn adopt(_parent: &mut ChildOf) {}

fn main() {}
