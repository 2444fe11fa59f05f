use ecs_core::prelude::*;

#[derive(Component)]
struct Player;

#[behaviour(stag = Last)]
impl Player {
    fn on_update(&self) {}
}

fn main() {}
