use ecs_core::prelude::*;

#[derive(Component)]
struct Player;

#[behaviour(type_name = Steering)]
impl Player {
    fn on_update(&self) {}
}

fn main() {}
