use ecs_core::prelude::*;

struct Input;

#[derive(Stage)]
#[stage(after = Input)]
struct Physics;

fn main() {}
