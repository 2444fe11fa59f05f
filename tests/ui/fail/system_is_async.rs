use ecs_core::prelude::*;

#[system]
async fn load() {}

fn main() {}
