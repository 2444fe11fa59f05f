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
    fn on_update(&mut self, _position: &mut Position, _velocity: &Velocity) {}
}

fn main() {}
