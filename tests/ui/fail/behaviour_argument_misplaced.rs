use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
#[required(Position)]
struct Lift;

#[behaviour]
impl Lift {
    fn on_update(&mut self, #[arg] _by: f32) {}
}

fn main() {}
