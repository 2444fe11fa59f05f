use ecs_core::prelude::*;

#[derive(Resource)]
struct Physics;

#[handler(listens(all))]
impl Physics {
    fn register(&mut self, _event: &OnSpawn) {}
}

fn main() {}
