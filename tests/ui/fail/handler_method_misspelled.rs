use ecs_core::prelude::*;

#[derive(Resource)]
struct Physics;

#[handler(listens())]
impl Physics {
    fn update(&mut self) {}
}

fn main() {}
