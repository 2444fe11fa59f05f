use ecs_core::prelude::*;

#[derive(EntityLinks)]
struct Threats {
    scored: Vec<(Entity, f32)>,
}

fn main() {}
