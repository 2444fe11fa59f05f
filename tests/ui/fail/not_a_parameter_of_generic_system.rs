use ecs_core::prelude::*;

#[system]
fn show<T: Component>(_value: &T, _count: u32) {}

fn main() {}
