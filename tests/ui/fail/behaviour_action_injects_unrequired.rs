use ecs_core::prelude::*;

#[derive(Component)]
struct Velocity;

#[derive(Component)]
struct Position;

#[derive(Component)]
#[required(Position)]
struct Lift;

#[behaviour]
impl Lift {
    #[action]
    fn stop(&self, _velocity: &mut Velocity) {}
}

fn main() {}
