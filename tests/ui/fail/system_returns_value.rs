use ecs_core::prelude::*;

#[system]
fn count() -> u32 {
    1
}

fn main() {}
