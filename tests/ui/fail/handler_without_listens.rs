use ecs_core::prelude::*;

#[derive(Resource)]
struct Physics;

#[handler]
impl Physics {
    fn register(&mut self, _event: &OnAnyAdd) {}
}

fn main() {}
