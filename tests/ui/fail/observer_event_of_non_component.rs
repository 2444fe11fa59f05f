use ecs_core::prelude::*;

struct Health;

#[observer]
fn heal(_event: &OnAdd<Health>) {}

fn main() {}
