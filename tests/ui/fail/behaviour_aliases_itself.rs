use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
#[required(Position)]
struct Lift;

#[behaviour]
impl Lift {
    fn on_update(&mut self, _others: Query<&Self>) {}
}

fn main() {}
